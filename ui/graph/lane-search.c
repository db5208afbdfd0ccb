/* The lanes of a model that match a search, as a list for a GtkListView. */

#include "ui/graph/lane-search.h"

#include "ui/position-model.h"

struct _ThrLaneSearch
{
  GObject parent_instance;

  ThrLaneModel *model;
  guint n_known_lanes;
  GStrv words;        /* case-folded */
  GPtrArray *matches; /* ThrLane */
};

static void list_model_init (GListModelInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE (ThrLaneSearch,
                               thr_lane_search,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static guint
get_n_items (GListModel *list)
{
  return THR_LANE_SEARCH (list)->matches->len;
}

static void
list_model_init (GListModelInterface *interface)
{
  thr_position_model_init (interface, get_n_items);
}

static void
append_names (GString *names, const ThrLane *lane)
{
  if (lane != NULL)
    g_string_append_printf (names, "%s %s ", lane->title, lane->subtitle != NULL ? lane->subtitle : "");
}

static gboolean
matches (const ThrLaneSearch *self, const ThrLane *lane)
{
  g_autoptr (GString) names = NULL;
  g_autofree char *folded = NULL;

  if (self->words[0] == NULL)
    return TRUE;

  names = g_string_new (NULL);
  append_names (names, lane);
  append_names (names, lane->parent);
  folded = g_str_is_ascii (names->str) ? g_ascii_strdown (names->str, -1) : g_utf8_casefold (names->str, -1);
  for (char **word = self->words; *word != NULL; word++)
    if (strstr (folded, *word) == NULL)
      return FALSE;
  return TRUE;
}

static void
gather (ThrLaneSearch *self, GPtrArray *lanes)
{
  for (guint i = 0; i < lanes->len; i++)
    {
      ThrLane *lane = lanes->pdata[i];
      guint position = self->matches->len;

      g_ptr_array_add (self->matches, lane);
      if (thr_lane_is_group (lane))
        gather (self, lane->children);
      if (thr_lane_is_group (lane) ? self->matches->len == position + 1 : !matches (self, lane))
        g_ptr_array_remove_index (self->matches, position);
    }
}

static void
refill (ThrLaneSearch *self)
{
  guint n_before = self->matches->len;

  g_ptr_array_set_size (self->matches, 0);
  gather (self, thr_lane_model_get_lanes (self->model));
  self->n_known_lanes = thr_lane_model_count (self->model);
  g_list_model_items_changed (G_LIST_MODEL (self), 0, n_before, self->matches->len);
}

static void
on_model_changed (ThrLaneSearch *self)
{
  if (thr_lane_model_count (self->model) != self->n_known_lanes)
    refill (self);
}

static void
thr_lane_search_finalize (GObject *object)
{
  ThrLaneSearch *self = THR_LANE_SEARCH (object);

  g_ptr_array_unref (self->matches);
  g_strfreev (self->words);
  g_object_unref (self->model);

  G_OBJECT_CLASS (thr_lane_search_parent_class)->finalize (object);
}

static void
thr_lane_search_class_init (ThrLaneSearchClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_lane_search_finalize;
}

static void
thr_lane_search_init (ThrLaneSearch *self)
{
  self->matches = g_ptr_array_new ();
}

ThrLaneSearch *
thr_lane_search_new (ThrLaneModel *model)
{
  ThrLaneSearch *self = g_object_new (THR_TYPE_LANE_SEARCH, NULL);

  self->model = g_object_ref (model);
  g_signal_connect_object (model, "changed", G_CALLBACK (on_model_changed), self, G_CONNECT_SWAPPED);
  thr_lane_search_set_text (self, "");
  return self;
}

void
thr_lane_search_set_text (ThrLaneSearch *self, const char *text)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);

  g_strfreev (self->words);
  self->words = g_strsplit (folded, " ", -1);
  refill (self);
}

ThrLane *
thr_lane_search_get_lane (ThrLaneSearch *self, guint position)
{
  return position < self->matches->len ? self->matches->pdata[position] : NULL;
}

/* The matches that @position stands for are those from *@first up to the result. */
static guint
find_extent (ThrLaneSearch *self, guint position, guint *first)
{
  const ThrLane *lane = thr_lane_search_get_lane (self, position);
  guint end;

  *first = lane != NULL ? position : 0;
  if (lane == NULL)
    return self->matches->len;

  for (end = position + 1; end < self->matches->len; end++)
    if (thr_lane_search_get_lane (self, end)->parent != lane)
      break;
  return end;
}

void
thr_lane_search_set_shown (ThrLaneSearch *self, guint position, gboolean shown)
{
  guint first, end = find_extent (self, position, &first);

  thr_lane_model_freeze (self->model);
  for (guint i = first; i < end; i++)
    {
      ThrLane *lane = self->matches->pdata[i];

      if (thr_lane_is_group (lane))
        continue;
      if (shown)
        thr_lane_model_expose (self->model, lane);
      else
        thr_lane_model_set_shown (self->model, lane, FALSE);
    }
  thr_lane_model_thaw (self->model);
}

guint
thr_lane_search_count (ThrLaneSearch *self, guint position, guint *n_shown)
{
  guint first, end = find_extent (self, position, &first);
  guint n_lanes = 0;

  *n_shown = 0;
  for (guint i = first; i < end; i++)
    {
      const ThrLane *lane = self->matches->pdata[i];

      n_lanes += !thr_lane_is_group (lane);
      *n_shown += lane->shown;
    }
  return n_lanes;
}
