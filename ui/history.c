/* Watches the view state, and keeps the views at which the user came to rest. */

#include "ui/history.h"
#include "ui/signals.h"

enum
{
  REST_MS = 500,
  MAX_VIEWS = 200,
};

typedef struct
{
  ThrTime from, to;
  ThrEntryId selected;
} View;

struct _ThrHistory
{
  GObject parent_instance;

  ThrDocument *document;
  ThrViewState *view_state;
  GArray *views;
  guint current;
  guint rest_source; /* runs while a step is under way */
  gboolean is_jump, is_restoring;
};

G_DEFINE_FINAL_TYPE (ThrHistory, thr_history, G_TYPE_OBJECT)

static View
read_view (ThrHistory *self)
{
  View view = { .selected = thr_view_state_get_selected (self->view_state) };

  thr_view_state_get_range (self->view_state, &view.from, &view.to);
  return view;
}

static gboolean
is_close (ThrHistory *self, const View *a, const View *b)
{
  const ThrBitmap *listed = thr_document_get_visibility (self->document)->listed;

  if (a->from != b->from || a->to != b->to)
    return FALSE;
  if (a->selected == b->selected)
    return TRUE;
  return !self->is_jump && a->selected != THR_ENTRY_NONE && b->selected != THR_ENTRY_NONE
         && ABS ((gint64) thr_bitmap_rank (listed, a->selected) - thr_bitmap_rank (listed, b->selected)) <= 1;
}

static gboolean
on_rest (gpointer data)
{
  THR_HISTORY (data)->rest_source = 0;
  return G_SOURCE_REMOVE;
}

static void
start_step (ThrHistory *self)
{
  g_array_set_size (self->views, ++self->current + 1);
  if (self->views->len > MAX_VIEWS)
    {
      g_array_remove_index (self->views, 0);
      self->current--;
    }
  self->is_jump = FALSE;
  thr_view_state_announce_step (self->view_state);
}

static void
on_view_changed (ThrHistory *self)
{
  View view = read_view (self);

  if (self->is_restoring)
    return;

  if (!is_close (self, &view, &g_array_index (self->views, View, self->current)))
    {
      if (self->rest_source == 0)
        start_step (self);
      g_clear_handle_id (&self->rest_source, g_source_remove);
      self->rest_source = g_timeout_add (REST_MS, on_rest, self);
    }
  g_array_index (self->views, View, self->current) = view;
}

static void
end_step (ThrHistory *self)
{
  g_clear_handle_id (&self->rest_source, g_source_remove);
  self->is_jump = TRUE;
}

static void
stop_watching (ThrHistory *self)
{
  self->is_restoring = TRUE;
}

/* Entries mean nothing in another trace. */
static void
start_anew (ThrHistory *self)
{
  View view = read_view (self);

  g_clear_handle_id (&self->rest_source, g_source_remove);
  g_array_append_val (g_array_set_size (self->views, 0), view);
  self->current = 0;
  self->is_restoring = FALSE;
  thr_view_state_announce_step (self->view_state);
}

static void
thr_history_finalize (GObject *object)
{
  ThrHistory *self = THR_HISTORY (object);

  g_clear_handle_id (&self->rest_source, g_source_remove);
  g_array_unref (self->views);
  g_object_unref (self->view_state);
  g_object_unref (self->document);
  G_OBJECT_CLASS (thr_history_parent_class)->finalize (object);
}

static void
thr_history_class_init (ThrHistoryClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_history_finalize;
}

static void
thr_history_init (ThrHistory *self)
{
  self->views = g_array_new (FALSE, FALSE, sizeof (View));
}

ThrHistory *
thr_history_new (ThrDocument *document, ThrViewState *view_state)
{
  ThrHistory *self = g_object_new (THR_TYPE_HISTORY, NULL);

  self->document = g_object_ref (document);
  self->view_state = g_object_ref (view_state);
  start_anew (self);

  thr_follow (self, document, "trace-changing", stop_watching);
  g_signal_connect_object (document, "trace-changed", G_CALLBACK (start_anew), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  thr_follow (self, view_state, "jumping", end_step);
  thr_follow (self, view_state, "range-changed", on_view_changed);
  thr_follow (self, view_state, "selection-changed", on_view_changed);
  return self;
}

gboolean
thr_history_can_go (ThrHistory *self, int direction)
{
  return direction < 0 ? self->current > 0 : self->current + 1 < self->views->len;
}

void
thr_history_go (ThrHistory *self, int direction)
{
  View view;

  if (!thr_history_can_go (self, direction))
    return;

  g_clear_handle_id (&self->rest_source, g_source_remove);
  self->current += direction;
  view = g_array_index (self->views, View, self->current);

  /* The range last, because the graph may follow the selection. */
  self->is_restoring = TRUE;
  thr_view_state_select (self->view_state, view.selected);
  thr_view_state_set_range (self->view_state, view.from, view.to);
  self->is_restoring = FALSE;
  thr_view_state_announce_step (self->view_state);
}
