/* Keeps bookmarks sorted, and their texts fit to show. */

#include "ui/bookmarks.h"

#include "ui/signals.h"
#include "ui/widgets/short-text.h"

enum
{
  MAX_NAME_BYTES = 400,
  MAX_NOTE_BYTES = 64 << 10,
};

struct _ThrBookmarks
{
  GObject parent_instance;

  ThrTimeUnit time_unit;
  GArray *items;
};

G_DEFINE_FINAL_TYPE (ThrBookmarks, thr_bookmarks, G_TYPE_OBJECT)

static guint changed_signal;

static void
bookmark_clear (gpointer data)
{
  ThrBookmark *bookmark = data;

  g_free ((char *) bookmark->name);
  g_free ((char *) bookmark->note);
}

static void
thr_bookmarks_finalize (GObject *object)
{
  g_array_unref (THR_BOOKMARKS (object)->items);
  G_OBJECT_CLASS (thr_bookmarks_parent_class)->finalize (object);
}

static void
thr_bookmarks_class_init (ThrBookmarksClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_bookmarks_finalize;
  changed_signal = thr_signal_new (class, "changed", 0);
}

static void
thr_bookmarks_init (ThrBookmarks *self)
{
  self->items = g_array_new (FALSE, FALSE, sizeof (ThrBookmark));
  g_array_set_clear_func (self->items, bookmark_clear);
}

ThrBookmarks *
thr_bookmarks_new (ThrTimeUnit time_unit)
{
  ThrBookmarks *self = g_object_new (THR_TYPE_BOOKMARKS, NULL);

  self->time_unit = time_unit;
  return self;
}

void
thr_bookmarks_reset (ThrBookmarks *self, ThrTimeUnit time_unit)
{
  self->time_unit = time_unit;
  g_array_set_size (self->items, 0);
  g_signal_emit (self, changed_signal, 0);
}

ThrTimeUnit
thr_bookmarks_get_time_unit (ThrBookmarks *self)
{
  return self->time_unit;
}

guint
thr_bookmarks_get_length (ThrBookmarks *self)
{
  return self->items->len;
}

const ThrBookmark *
thr_bookmarks_get (ThrBookmarks *self, guint index)
{
  return &g_array_index (self->items, ThrBookmark, index);
}

guint
thr_bookmarks_count_before (ThrBookmarks *self, ThrTime time)
{
  return thr_bookmarks_search (self->items, time);
}

const ThrBookmark *
thr_bookmarks_find (ThrBookmarks *self, ThrTime time)
{
  guint index = thr_bookmarks_count_before (self, time);

  if (index == self->items->len || thr_bookmarks_get (self, index)->time != time)
    return NULL;
  return thr_bookmarks_get (self, index);
}

static char *
clean_name (ThrBookmarks *self, const char *name, ThrTime time)
{
  GString *text = g_string_new (NULL);

  thr_string_append_printable (text, thr_text_trim (thr_text_from_string (name != NULL ? name : "")));
  thr_string_shorten (text, MAX_NAME_BYTES);
  if (text->len == 0)
    thr_time_append (text, self->time_unit, time);
  return g_string_free (text, FALSE);
}

static char *
clean_note (const char *note)
{
  g_autofree char *valid = g_utf8_make_valid (note != NULL ? note : "", -1);
  GString *text = g_string_new (g_strstrip (valid));

  thr_string_shorten (text, MAX_NOTE_BYTES);
  return g_string_free (text, FALSE);
}

void
thr_bookmarks_set (ThrBookmarks *self, ThrTime time, const char *name, const char *note)
{
  guint index = thr_bookmarks_count_before (self, time);
  ThrBookmark bookmark;

  g_return_if_fail (time >= 0 && time <= THR_TIME_MAX);

  /* First, since the texts may be those of the bookmark that this replaces. */
  bookmark = (ThrBookmark){ time, clean_name (self, name, time), clean_note (note) };
  if (thr_bookmarks_find (self, time) != NULL)
    g_array_remove_index (self->items, index);
  g_array_insert_val (self->items, index, bookmark);
  g_signal_emit (self, changed_signal, 0);
}

void
thr_bookmarks_remove (ThrBookmarks *self, ThrTime time)
{
  if (thr_bookmarks_find (self, time) == NULL)
    return;

  g_array_remove_index (self->items, thr_bookmarks_count_before (self, time));
  g_signal_emit (self, changed_signal, 0);
}
