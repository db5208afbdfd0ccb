/* Adds, edits, removes and visits bookmarks. Parameters can come from D-Bus, so they are checked. */

#include "app/window/bookmark-actions.h"

#include "app/window/go-actions.h"
#include "ui/navigation/bookmark-dialog.h"
#include "ui/navigation/bookmark-list.h"
#include "ui/toast.h"

#include <glib/gi18n.h>

#define REMOVED_KEY "removed-bookmark"

static ThrBookmarks *
get_bookmarks (ThrTracePage *page)
{
  return thr_view_state_get_bookmarks (thr_trace_page_get_view_state (page));
}

/* A bookmark outside the part that is loaded can still be edited, and its removal undone. */
static gboolean
can_have_bookmark (ThrTracePage *page, ThrTime time)
{
  const ThrTime *removed = g_object_get_data (G_OBJECT (page), REMOVED_KEY);
  ThrTime from, to;

  thr_view_state_get_whole_range (thr_trace_page_get_view_state (page), &from, &to);
  return (time >= from && time <= MIN (to, THR_TIME_MAX))
         || thr_bookmarks_find (get_bookmarks (page), time) != NULL || (removed != NULL && *removed == time);
}

static void
open_editor (ThrTracePage *page, ThrTime time)
{
  /* Translators: the name that is suggested for a new one. */
  g_autofree char *name =
      g_strdup_printf (_ ("Bookmark %u"), thr_bookmarks_get_length (get_bookmarks (page)) + 1);

  if (can_have_bookmark (page, time))
    thr_trace_page_present_dialog (page, "edit-bookmark",
                                   thr_bookmark_dialog_new (get_bookmarks (page), time, name));
}

/* At the selected entry, or else in the middle of the graph. */
static void
add_bookmark (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  ThrViewState *view_state = thr_trace_page_get_view_state (page);
  ThrEntryId entry = thr_view_state_get_selected (view_state);
  ThrTime from, to;

  thr_view_state_get_range (view_state, &from, &to);
  open_editor (page, entry != THR_ENTRY_NONE ? thr_trace_page_get_trace (page)->entries.time[entry]
                                             : from + (to - from) / 2);
}

static void
edit_bookmark (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  open_editor (page, g_variant_get_int64 (parameter));
}

static void
set_bookmark (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  const char *name, *note;
  ThrTime time;

  g_variant_get (parameter, "(x&s&s)", &time, &name, &note);
  if (can_have_bookmark (page, time))
    thr_bookmarks_set (get_bookmarks (page), time, name, note);
}

static void
remove_bookmark (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  const ThrBookmark *bookmark = thr_bookmarks_find (get_bookmarks (page), g_variant_get_int64 (parameter));
  AdwToast *toast;

  if (bookmark == NULL)
    return;

  toast = thr_widget_show_toast (page, _ ("Removed “%s”"), bookmark->name);
  if (toast != NULL)
    {
      adw_toast_set_action_target (toast, "(xss)", bookmark->time, bookmark->name, bookmark->note);
      g_object_set (toast, "button-label", _ ("_Undo"), "action-name", "win.set-bookmark", NULL);
    }
  g_object_set_data_full (page, REMOVED_KEY, g_memdup2 (&bookmark->time, sizeof bookmark->time), g_free);
  thr_bookmarks_remove (get_bookmarks (page), bookmark->time);
}

/* A bookmark between two rows belongs to the later, so a step leaves all those of the selected
 * row behind. Bookmarks after the last row belong to that. */
static guint
find_neighbour (ThrTracePage *page, int direction)
{
  const ThrVisibility *visibility = thr_trace_page_get_visibility (page);
  ThrEntryId entry = thr_view_state_get_selected (thr_trace_page_get_view_state (page));

  if (entry == THR_ENTRY_NONE)
    return 0;
  if (direction > 0 && thr_bitmap_next (visibility->listed, entry + 1) == THR_BITMAP_NONE)
    return 0;
  if (direction < 0)
    entry = thr_bitmap_previous (
        visibility->listed,
        thr_entries_find_time (&visibility->trace->entries, visibility->trace->entries.time[entry]));
  if (entry == THR_BITMAP_NONE)
    return 0;
  return thr_bookmarks_count_before (get_bookmarks (page), visibility->trace->entries.time[entry] + 1);
}

static void
step (ThrTracePage *page, int direction)
{
  guint length = thr_bookmarks_get_length (get_bookmarks (page));
  const ThrBookmark *bookmark;

  if (length == 0)
    {
      thr_widget_show_toast (GTK_WIDGET (page), "%s", _ ("There are no bookmarks yet"));
      return;
    }

  bookmark = thr_bookmarks_get (
      get_bookmarks (page), (find_neighbour (page, direction) + (direction < 0 ? length - 1 : 0)) % length);
  thr_go_to_time (page, bookmark->time);
}

static void
next_bookmark (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  step (page, 1);
}

static void
previous_bookmark (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  step (page, -1);
}

static void
list_bookmarks (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_trace_page_present_dialog (page, "bookmarks", thr_bookmark_list_new (get_bookmarks (page)));
}

void
thr_bookmark_actions_add (ThrTracePage *page)
{
  static const GActionEntry actions[] = {
    { "bookmarks", list_bookmarks },
    { "add-bookmark", add_bookmark },
    { "edit-bookmark", edit_bookmark, "x" },
    { "set-bookmark", set_bookmark, "(xss)" },
    { "remove-bookmark", remove_bookmark, "x" },
    { "next-bookmark", next_bookmark },
    { "previous-bookmark", previous_bookmark },
  };

  thr_trace_page_add_actions (page, actions, G_N_ELEMENTS (actions));
}
