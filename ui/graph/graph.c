/* Puts the overview, the ruler and the lanes together, and has the graph's actions. */

#include "ui/graph/graph.h"

#include "ui/graph/canvas.h"
#include "ui/graph/lane-view.h"
#include "ui/graph/lanes/lanes.h"
#include "ui/graph/overview.h"
#include "ui/graph/plot-dialog.h"
#include "ui/graph/ruler.h"
#include "ui/signals.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/toast.h"
#include "ui/widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

/* Of the graph's height, what lanes that are pinned for an explanation may take, beyond the first. */
#define PINNED_SHARE 0.5

struct _ThrGraph
{
  GtkWidget parent_instance;

  ThrDocument *document;
  ThrViewState *state;
  ThrLaneCatalog *catalog;

  GtkWidget *box, *ruler;
  ThrLaneView *lanes;

  ThrTaskId awaited_task; /* to show when the tracks are built, or THR_TASK_NONE */
  ThrTime awaited_time;

  /* To go to once all lanes exist. The keys are owned, and may be NULL. */
  char *awaited_top;
  ThrSavedPoint awaited_bar;

  ThrLane *borrowed_lane; /* shown only for the sake of the last slice, or NULL */
  GPtrArray *lent_pins;   /* the lanes that the last pins-wanted pinned */
  ThrLane *path_lane;     /* NULL until one is wanted */

  /* To bring into sight once the rules have been applied. Each may be NULL. */
  ThrRule *awaited_rule;
  ThrLane *awaited_lane;
};

/* Going to a lane or a bar */

static ThrLaneModel *
get_model (ThrGraph *self)
{
  return thr_lane_catalog_get_model (self->catalog);
}

static void
offer_to_unhide (ThrGraph *self, ThrLane *lane)
{
  AdwToast *toast = thr_widget_show_toast (GTK_WIDGET (self), _ ("A rule hides the lane “%s”"), lane->title);

  if (toast == NULL || !g_utf8_validate (lane->key, -1, NULL))
    return;

  /* One by one, as the button must have its target before its action. */
  adw_toast_set_button_label (toast, _ ("_Show Again"));
  adw_toast_set_action_target (toast, "s", lane->key);
  adw_toast_set_action_name (toast, "win.show-lane");
}

void
thr_graph_show_lane (ThrGraph *self, ThrLane *lane)
{
  gboolean was_in_sight;

  if (lane == self->borrowed_lane)
    self->borrowed_lane = NULL;
  thr_lane_model_expose (get_model (self), lane);
  if (thr_lane_is_hidden (lane, thr_document_get_visibility (self->document)))
    {
      if (thr_document_is_applying (self->document))
        self->awaited_lane = lane;
      else
        offer_to_unhide (self, lane);
      return;
    }

  was_in_sight = thr_lane_view_shows_lane (self->lanes, lane);
  thr_lane_view_set_current (self->lanes, lane);
  if (!was_in_sight)
    thr_lane_view_frame_current (self->lanes);
}

/* Selects the bar from @start to @end, making the lane taller if need be. FALSE if there is none. */
static gboolean
show_bar (ThrGraph *self, ThrLane *lane, ThrTime start, ThrTime end)
{
  ThrLaneModel *model = thr_lane_catalog_get_model (self->catalog);
  int old_height = lane->height;

  thr_graph_show_lane (self, lane);
  if (thr_lane_view_pick_bar (self->lanes, start, end))
    return TRUE;

  thr_lane_model_set_height (model, lane, lane->natural_height + lane->extra_height);
  if (thr_lane_view_pick_bar (self->lanes, start, end))
    return TRUE;
  thr_lane_model_set_height (model, lane, old_height);
  return FALSE;
}

/* Makes the slice that the selected entry begins the selected bar, and scrolls to it. A lane that
 * is shown only for that goes again with the next. Does nothing if there is no such slice. */
static void
graph_show_slice (ThrGraph *self)
{
  const ThrTracks *tracks = thr_document_get_tracks (self->document);
  ThrEntryId entry = thr_view_state_get_selected (self->state);
  ThrLane *lane, *old = self->borrowed_lane;
  ThrSliceRef slice;
  gboolean is_borrowed;

  if (tracks == NULL || entry == THR_ENTRY_NONE
      || (slice = thr_tracks_find_begun_by (tracks, entry)).track == NULL)
    return;
  thr_lane_catalog_complete (self->catalog);
  lane = thr_lane_catalog_find_lane (
      self->catalog, &(ThrPlace){ .task = THR_TASK_NONE, .cpu = THR_PLACE_NO_CPU, .track = slice.track });
  if (lane == NULL)
    return;

  is_borrowed = lane == old || !lane->shown;
  if (old != NULL && old != lane && !old->pinned)
    thr_lane_model_set_shown (thr_lane_catalog_get_model (self->catalog), old, FALSE);
  show_bar (self, lane, thr_slice_ref_get (slice).start, thr_slice_ref_get (slice).end);
  self->borrowed_lane = is_borrowed ? lane : NULL;
}

static void
show_task (ThrGraph *self, ThrTaskId task, ThrTime time)
{
  ThrLane *lane;

  thr_lane_catalog_complete (self->catalog);
  lane = thr_lane_catalog_get_thread_lane (self->catalog, task);
  self->awaited_task = thr_document_get_tracks (self->document) == NULL ? task : THR_TASK_NONE;
  self->awaited_time = time;
  thr_document_build_tracks (self->document);
  if (lane == NULL)
    return;

  thr_graph_show_lane (self, lane);
  if (time == THR_TIME_NONE)
    return;

  thr_lane_view_select_at (self->lanes, lane, time);
  thr_lane_view_frame_current (self->lanes);
}

static void
show_place (ThrGraph *self, const ThrPlace *place)
{
  ThrLane *lane = thr_lane_catalog_find_lane (self->catalog, place);

  if (lane != NULL && !(place->end > place->start && show_bar (self, lane, place->start, place->end)))
    thr_graph_show_lane (self, lane);
}

/* Backwards, so that the first is in sight even if not all are. */
static void
show_named_lanes (ThrGraph *self, const ThrRule *rule)
{
  thr_lane_catalog_complete (self->catalog);
  for (guint i = MIN (rule->n_ids, THR_MAX_LANES_AT_ONCE); i-- > 0;)
    {
      ThrLane *lane = rule->kind == THR_RULE_CPU
                          ? thr_lane_catalog_get_cpu_lane (self->catalog, rule->ids[i])
                          : thr_lane_catalog_get_thread_lane (self->catalog, rule->ids[i]);

      if (lane == NULL)
        continue;
      thr_lane_model_expose (get_model (self), lane);
      thr_lane_view_scroll_to (self->lanes, lane);
    }
}

static void
show_awaited (ThrGraph *self)
{
  if (thr_document_is_applying (self->document))
    return;
  if (self->awaited_lane != NULL)
    thr_graph_show_lane (self, g_steal_pointer (&self->awaited_lane));
  if (self->awaited_rule != NULL && thr_document_get_tracks (self->document) != NULL)
    {
      show_named_lanes (self, self->awaited_rule);
      g_clear_pointer (&self->awaited_rule, thr_rule_unref);
    }
}

static void
show_chosen (ThrGraph *self, ThrRule *rule)
{
  g_clear_pointer (&self->awaited_rule, thr_rule_unref);
  if (rule->kind == THR_RULE_CPU || thr_rule_kind_get_base (rule->kind) == THR_RULE_TASK)
    self->awaited_rule = thr_rule_ref (rule);
  show_awaited (self);
}

static void
pin_places (ThrGraph *self, const GArray *places)
{
  double room = PINNED_SHARE * gtk_widget_get_height (GTK_WIDGET (self));

  thr_lane_model_freeze (get_model (self));
  while (self->lent_pins->len > 0)
    thr_lane_model_set_pinned (get_model (self),
                               g_ptr_array_steal_index (self->lent_pins, self->lent_pins->len - 1), FALSE);

  for (guint i = 0; i < places->len; i++)
    {
      ThrLane *lane = thr_lane_catalog_find_lane (self->catalog, &g_array_index (places, ThrPlace, i));

      if (lane == NULL || g_ptr_array_find (self->lent_pins, lane, NULL))
        continue;
      room -= lane->height != 0 ? lane->height : lane->natural_height;
      if (lane->pinned || (i > 0 && room < 0))
        continue;

      thr_lane_model_expose (get_model (self), lane);
      thr_lane_model_set_pinned (get_model (self), lane, TRUE);
      g_ptr_array_add (self->lent_pins, lane);
    }
  thr_lane_model_thaw (get_model (self));
}

static void
show_path (ThrGraph *self, ThrAccount *account)
{
  if (self->path_lane == NULL && account == NULL)
    return;

  thr_lane_model_freeze (get_model (self));
  if (self->path_lane == NULL)
    self->path_lane = thr_lane_model_add (get_model (self), NULL, NULL, thr_path_lane_new ());
  thr_path_lane_set_account (self->path_lane, account);
  thr_lane_model_set_shown (get_model (self), self->path_lane, account != NULL);
  thr_lane_model_set_pinned (get_model (self), self->path_lane, account != NULL);
  if (account != NULL)
    thr_lane_model_move (get_model (self), self->path_lane,
                         thr_lane_model_get_pinned (get_model (self))->pdata[0]);
  thr_lane_model_announce_change (get_model (self));
  thr_lane_model_thaw (get_model (self));
}

static void
publish_pairs (ThrGraph *self)
{
  g_autoptr (GPtrArray) pairs = thr_lane_catalog_list_pairs (self->catalog);

  thr_view_state_set_pairs (self->state, pairs);
}

/* Publishing again drops pairs for which there were some like them already. */
static void
follow_pairs (ThrGraph *self)
{
  thr_lane_catalog_set_pairs (self->catalog, thr_view_state_get_pairs (self->state));
  publish_pairs (self);
}

/* Saving and restoring */

void
thr_graph_save (ThrGraph *self, ThrWorkspace *workspace)
{
  const ThrHit *bar = thr_view_state_get_bar (self->state);
  const ThrLane *top = thr_lane_view_get_top_lane (self->lanes);
  const char *top_key = self->awaited_top;
  ThrSavedPoint point = self->awaited_bar;

  if (thr_lane_catalog_is_settled (self->catalog))
    {
      top_key = top != NULL ? top->key : NULL;
      point = (ThrSavedPoint){ NULL };
      if (bar != NULL && thr_lane_model_get_row (get_model (self), bar->lane) != NULL)
        point = (ThrSavedPoint){ bar->lane->key, bar->start, (int) (bar->top + bar->height / 2) };
    }

  thr_lane_catalog_save (self->catalog, workspace);
  workspace->top_lane = thr_workspace_keep (workspace, top_key);
  workspace->selected_bar =
      (ThrSavedPoint){ thr_workspace_keep (workspace, point.lane), point.time, point.y };
}

static void
forget_awaited_bar (ThrGraph *self)
{
  g_free ((char *) g_steal_pointer (&self->awaited_bar.lane));
}

static void
forget_awaited_place (ThrGraph *self)
{
  g_clear_pointer (&self->awaited_top, g_free);
  forget_awaited_bar (self);
}

static void
on_settled (ThrGraph *self)
{
  const ThrSavedPoint *bar = &self->awaited_bar;

  if (bar->lane != NULL)
    thr_lane_view_pick_point (self->lanes, thr_lane_model_find (get_model (self), bar->lane), bar->time,
                              bar->y);
  if (self->awaited_top != NULL)
    thr_lane_view_set_top_lane (self->lanes, thr_lane_model_find (get_model (self), self->awaited_top));
  forget_awaited_place (self);
  thr_view_state_announce_lanes (self->state);
}

void
thr_graph_restore (ThrGraph *self, const ThrWorkspace *workspace)
{
  forget_awaited_place (self);
  self->awaited_top = g_strdup (workspace->top_lane);
  self->awaited_bar = workspace->selected_bar;
  self->awaited_bar.lane = g_strdup (workspace->selected_bar.lane);

  if (workspace->has_lanes)
    thr_lane_catalog_restore (self->catalog, workspace, workspace->extra_lanes);
  else if (thr_lane_catalog_is_settled (self->catalog))
    on_settled (self);
}

static void
forget_lanes (ThrGraph *self)
{
  self->awaited_task = THR_TASK_NONE;
  self->borrowed_lane = self->awaited_lane = self->path_lane = NULL;
  g_clear_pointer (&self->awaited_rule, thr_rule_unref);
  g_ptr_array_set_size (self->lent_pins, 0);
  forget_awaited_place (self);
}

static void
on_tracks_ready (ThrGraph *self)
{
  if (self->awaited_task != THR_TASK_NONE)
    show_task (self, self->awaited_task, self->awaited_time);
  show_awaited (self);
}

static void
follow_lanes (ThrGraph *self)
{
  /* After the catalog's handlers, which add and hide the lanes. */
  g_signal_connect_object (self->document, "visibility-changed", G_CALLBACK (show_awaited), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object (self->document, "tracks-ready", G_CALLBACK (on_tracks_ready), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  thr_follow (self, self->catalog, "settled", on_settled);
  thr_follow (self, get_model (self), "clearing", forget_lanes);
  thr_follow (self, get_model (self), "changed", publish_pairs);
  thr_follow (self, self->state, "pairs-changed", follow_pairs);
  thr_follow (self, self->state, "selection-changed", forget_awaited_bar);
  thr_follow (self, self->state, "place-wanted", show_place);
  thr_follow (self, self->state, "task-wanted", show_task);
  thr_follow (self, self->state, "chosen-wanted", show_chosen);
  thr_follow (self, self->state, "pins-wanted", pin_places);
  thr_follow (self, self->state, "path-wanted", show_path);
}

/* The graph's commands, and the keys that give them. */

#define ZOOM_STEP 1.5
#define PANS_PER_SCREEN 8
#define NAME_WIDTH_STEP 30
#define RESIZE_STEP 17 /* a row of slices */

typedef struct
{
  const char *name;
  void (*run) (ThrGraph *self, int argument, GVariant *parameter);
  int argument;
  const char *window_keys; /* work wherever no text is being typed */
  const char *graph_keys;  /* work when the graph has the focus */
  const char *parameter_type;
} Command;

static void
zoom (ThrGraph *self, int direction, GVariant *parameter)
{
  thr_view_state_zoom (self->state, pow (ZOOM_STEP, -direction),
                       thr_lane_view_get_focus_time (self->lanes, FALSE));
}

static void
pan (ThrGraph *self, int direction, GVariant *parameter)
{
  ThrTime from, to;

  thr_view_state_get_range (self->state, &from, &to);
  thr_view_state_pan (self->state, direction * MAX ((to - from) / PANS_PER_SCREEN, 1));
}

static void
fit (ThrGraph *self, int argument, GVariant *parameter)
{
  thr_view_state_fit (self->state);
}

/* The selected bar, or the selected entries. */
static gboolean
get_selected_interval (ThrGraph *self, ThrTime *start, ThrTime *end)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  const ThrHit *bar = thr_view_state_get_bar (self->state);
  ThrEntryId first, last;

  if (!thr_view_state_get_selection (self->state, &first, &last) && bar == NULL)
    return FALSE;
  *start = bar != NULL ? bar->start : thr_trace_get_entry_time (trace, first);
  *end = bar != NULL ? bar->end : thr_trace_get_entry_time (trace, last);
  return TRUE;
}

static void
zoom_to_markers (ThrGraph *self, int argument, GVariant *parameter)
{
  ThrTime start, end;

  if (thr_view_state_get_marked_interval (self->state, &start, &end)
      || get_selected_interval (self, &start, &end))
    thr_view_state_frame (self->state, start, end);
}

/* The selected bar, and from there or without one, the whole trace. */
static void
fit_selection (ThrGraph *self, int argument, GVariant *parameter)
{
  const ThrHit *bar = thr_view_state_get_bar (self->state);
  ThrTime old_from, old_to, from, to;

  thr_view_state_get_range (self->state, &old_from, &old_to);
  if (bar != NULL)
    thr_view_state_frame (self->state, bar->start, bar->end);
  thr_view_state_get_range (self->state, &from, &to);
  if (from == old_from && to == old_to)
    thr_view_state_fit (self->state);
}

static void
follow_slice (ThrGraph *self, int argument, GVariant *parameter)
{
  if (thr_lane_view_get_follows_selection (self->lanes))
    graph_show_slice (self);
}

static void
set_marker (ThrGraph *self, int marker, GVariant *parameter)
{
  thr_view_state_set_time_marker (self->state, marker, thr_lane_view_get_focus_time (self->lanes, TRUE));
}

static void
place_marker (ThrGraph *self, int argument, GVariant *parameter)
{
  guint32 marker;
  ThrTime time;

  g_variant_get (parameter, "(ux)", &marker, &time);
  if (marker < THR_N_TIME_MARKERS)
    thr_view_state_set_time_marker (self->state, marker, time);
}

static void
mark_selection (ThrGraph *self, int argument, GVariant *parameter)
{
  ThrTime start, end;

  if (get_selected_interval (self, &start, &end))
    thr_view_state_mark_interval (self->state, start, end);
}

static void
clear_markers (ThrGraph *self, int argument, GVariant *parameter)
{
  thr_view_state_clear_time_markers (self->state);
}

static void
step_lane (ThrGraph *self, int direction, GVariant *parameter)
{
  thr_lane_view_step_lane (self->lanes, direction);
}

static void
step_strip (ThrGraph *self, int direction, GVariant *parameter)
{
  thr_lane_view_step_strip (self->lanes, direction);
}

static void
step_bar (ThrGraph *self, int direction, GVariant *parameter)
{
  thr_lane_view_step_bar (self->lanes, direction);
}

static void
scroll_page (ThrGraph *self, int direction, GVariant *parameter)
{
  GtkAdjustment *adjustment = thr_lane_view_get_adjustment (self->lanes);

  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment)
                                            + direction * gtk_adjustment_get_page_increment (adjustment));
}

static void
activate_lane (ThrGraph *self, int argument, GVariant *parameter)
{
  ThrLane *lane = thr_lane_view_get_current (self->lanes);

  if (lane != NULL && thr_lane_is_group (lane))
    thr_lane_model_set_collapsed (get_model (self), lane, !lane->collapsed);
  else
    thr_lane_view_activate_bar (self->lanes);
}

static void
fill_group (ThrGraph *self, int argument, GVariant *parameter)
{
  ThrLane *lane = thr_lane_view_get_current (self->lanes);

  if (lane == NULL)
    return;
  thr_lane_model_set_shown (get_model (self), lane, TRUE);
  thr_lane_model_set_collapsed (get_model (self), lane, FALSE);
}

/* Those of the cursor's group. */
static void
show_hidden_lanes (ThrGraph *self, int argument, GVariant *parameter)
{
  const ThrLane *group = thr_lane_view_get_current (self->lanes);

  if (group != NULL && thr_lane_is_group (group))
    thr_lane_catalog_lift_rules (self->catalog, group->children);
}

static void
show_lane (ThrGraph *self, int argument, GVariant *key)
{
  ThrLane *lane = thr_lane_model_find (get_model (self), g_variant_get_string (key, NULL));

  if (lane == NULL || thr_lane_is_group (lane))
    return;
  thr_lane_catalog_lift_rules (self->catalog, &(GPtrArray){ (gpointer *) &lane, 1 });
  thr_graph_show_lane (self, lane);
}

static void
pin_lane (ThrGraph *self, int argument, GVariant *parameter)
{
  ThrLane *lane = thr_lane_view_get_current (self->lanes);

  if (lane != NULL)
    thr_lane_model_set_pinned (get_model (self), lane, !lane->pinned);
}

static void
pin_cpu (ThrGraph *self, int argument, GVariant *parameter)
{
  guint32 cpu = g_variant_get_uint32 (parameter);
  ThrLane *frequency;

  if (cpu >= thr_document_get_trace (self->document)->n_cpus
      || thr_lane_catalog_get_cpu_lane (self->catalog, cpu) == NULL)
    return;

  frequency = thr_lane_catalog_get_frequency_lane (self->catalog, cpu);
  thr_lane_model_set_pinned (get_model (self), thr_lane_catalog_get_cpu_lane (self->catalog, cpu), TRUE);
  if (frequency != NULL)
    thr_lane_model_set_pinned (get_model (self), frequency, TRUE);
  thr_lane_view_frame_current (self->lanes);
}

static void
move_lane (ThrGraph *self, int direction, GVariant *parameter)
{
  ThrLane *lane = thr_lane_view_get_current (self->lanes);
  ThrLane *neighbour = lane != NULL ? thr_lane_model_get_neighbour (get_model (self), lane, direction) : NULL;

  if (neighbour != NULL && thr_lane_model_move (get_model (self), lane, neighbour))
    thr_lane_view_set_current (self->lanes, lane);
}

static void
resize_lane (ThrGraph *self, int direction, GVariant *parameter)
{
  const ThrLaneRow *row = thr_lane_model_get_row (get_model (self), thr_lane_view_get_current (self->lanes));
  int step;

  if (row == NULL)
    return;
  step = MAX (row->height / 3 / RESIZE_STEP, 1) * RESIZE_STEP;
  thr_lane_model_set_height (get_model (self), row->lane,
                             MAX (row->height + direction * step, THR_LANE_MIN_HEIGHT));
}

static void
toggle_lane_height (ThrGraph *self, int argument, GVariant *parameter)
{
  ThrLane *lane = thr_lane_view_get_current (self->lanes);

  if (lane != NULL)
    thr_lane_model_toggle_height (get_model (self), lane);
}

static void
remove_lane (ThrGraph *self, int argument, GVariant *parameter)
{
  const ThrLaneRow *row = thr_lane_model_get_row (get_model (self), thr_lane_view_get_current (self->lanes));
  int y;

  if (row == NULL)
    return;
  y = row->y;
  thr_lane_model_set_shown (get_model (self), row->lane, FALSE);

  row = thr_lane_model_get_row_at (get_model (self),
                                   MIN (y, thr_lane_model_get_rows (get_model (self))->height - 1));
  thr_lane_view_set_current (self->lanes, row != NULL ? row->lane : NULL);
}

static void
popup_menu (ThrGraph *self, int argument, GVariant *parameter)
{
  thr_lane_view_popup_menu (self->lanes);
}

static void
add_task_lane (ThrGraph *self, int argument, GVariant *parameter)
{
  show_task (self, g_variant_get_uint32 (parameter), THR_TIME_NONE);
}

static void
add_event_lane (ThrGraph *self, int argument, GVariant *parameter)
{
  ThrLane *lane = thr_lane_catalog_get_event_lane (self->catalog, g_variant_get_uint32 (parameter));

  if (lane != NULL)
    thr_graph_show_lane (self, lane);
}

static void
resize_names (ThrGraph *self, int direction, GVariant *parameter)
{
  thr_view_state_set_name_width (self->state,
                                 thr_view_state_get_name_width (self->state) + direction * NAME_WIDTH_STEP);
}

static void
plot_field (ThrGraph *self, int argument, GVariant *parameter)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  const char *field;
  GtkWindow *dialog;
  guint32 type;

  g_variant_get (parameter, "(u&s)", &type, &field);
  if (type >= trace->types->len)
    return;

  dialog = thr_plot_dialog_new (self->document, self->catalog, thr_trace_get_type (trace, type), field);
  thr_follow (self, dialog, "plotted", thr_graph_show_lane);
  thr_widget_present_dialog (GTK_WIDGET (self), "graph", dialog);
}

static void
explain_range (ThrGraph *self, int argument, GVariant *parameter)
{
  const ThrTracks *tracks = thr_document_get_tracks (self->document);
  ThrSubject subject;

  g_variant_get (parameter, "(uxx)", &subject.task, &subject.from, &subject.to);
  if (tracks == NULL || subject.task >= tracks->trace->n_tasks)
    return;

  subject = thr_subject_for_range (tracks->trace, subject.task, subject.from, subject.to);
  subject = thr_subject_for_bar (tracks, subject.task, subject.from, subject.to);
  thr_view_state_announce_jump (self->state);
  thr_view_state_explain (self->state, &subject);
}

/* The selected bar, or else the time between the markers of the cursor's thread. */
static void
explain (ThrGraph *self, int argument, GVariant *parameter)
{
  const ThrTracks *tracks = thr_document_get_tracks (self->document);
  const ThrHit *bar = thr_view_state_get_bar (self->state);
  const ThrLane *lane = thr_lane_view_get_current (self->lanes);
  ThrSubject subject;

  if (bar == NULL || !thr_hit_get_subject (bar, tracks, &subject))
    {
      if (tracks == NULL || lane == NULL || lane->task == THR_TASK_NONE
          || !thr_view_state_get_marked_interval (self->state, &subject.from, &subject.to))
        {
          thr_widget_show_toast (GTK_WIDGET (self), "%s",
                                 _ ("Select a slice or a bar of a thread to explain"));
          return;
        }
      subject = thr_subject_for_range (tracks->trace, lane->task, subject.from, subject.to);
    }
  thr_view_state_announce_jump (self->state);
  thr_view_state_explain (self->state, &subject);
}

static const Command commands[] = {
  { "zoom-in", zoom, 1, "w", "plus|equal|KP_Add" },
  { "zoom-out", zoom, -1, "s", "minus|KP_Subtract" },
  { "pan-left", pan, -1, "a", "Left" },
  { "pan-right", pan, 1, "d", "Right" },
  { "zoom-fit", fit, 0, NULL, "Home" },
  { "zoom-to-selection", fit_selection, 0, "f" },
  { "follow-slice", follow_slice },
  { "zoom-to-markers", zoom_to_markers, 0, "z" },
  { "set-marker-a", set_marker, THR_TIME_MARKER_A, "1|bracketleft" },
  { "set-marker-b", set_marker, THR_TIME_MARKER_B, "2|bracketright" },
  { "place-marker", place_marker, .parameter_type = "(ux)" },
  { "mark-selection", mark_selection, 0, "m" },
  { "explain", explain, 0, "x" },
  { "explain-range", explain_range, .parameter_type = "(uxx)" },
  { "clear-markers", clear_markers, 0, NULL, "Escape" },
  { "next-lane", step_lane, 1, NULL, "Down" },
  { "previous-lane", step_lane, -1, NULL, "Up" },
  { "next-lane-row", step_strip, 1, NULL, "<Control>Down" },
  { "previous-lane-row", step_strip, -1, NULL, "<Control>Up" },
  { "next-bar", step_bar, 1, NULL, "period|<Control>Right" },
  { "previous-bar", step_bar, -1, NULL, "comma|<Control>Left" },
  { "scroll-lanes-down", scroll_page, 1, NULL, "Page_Down" },
  { "scroll-lanes-up", scroll_page, -1, NULL, "Page_Up" },
  { "activate-lane", activate_lane, 0, NULL, "Return|KP_Enter|space" },
  { "fill-group", fill_group },
  { "pin-lane", pin_lane, 0, NULL, "p" },
  { "pin-cpu", pin_cpu, .parameter_type = "u" },
  { "move-lane-down", move_lane, 1, NULL, "<Alt>Down" },
  { "move-lane-up", move_lane, -1, NULL, "<Alt>Up" },
  { "grow-lane", resize_lane, 1, NULL, "<Shift>Down" },
  { "shrink-lane", resize_lane, -1, NULL, "<Shift>Up" },
  { "toggle-lane-height", toggle_lane_height, 0, NULL, "h" },
  { "remove-lane", remove_lane, 0, NULL, "Delete" },
  { "lane-menu", popup_menu, 0, NULL, "Menu|<Shift>F10" },
  { "show-hidden-lanes", show_hidden_lanes },
  { "show-lane", show_lane, .parameter_type = "s" },
  { "add-task-lane", add_task_lane, .parameter_type = "u" },
  { "add-event-lane", add_event_lane, .parameter_type = "u" },
  { "widen-names", resize_names, 1, NULL, "<Shift>Right" },
  { "narrow-names", resize_names, -1, NULL, "<Shift>Left" },
  { "plot-field", plot_field, .parameter_type = "(us)" },
};

static void
on_activated (GAction *action, GVariant *parameter, ThrGraph *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (commands[i].name, g_action_get_name (action)))
      commands[i].run (self, commands[i].argument, parameter);
}

static void
on_measure_changed (ThrGraph *self, GParamSpec *property, GAction *action)
{
  g_autoptr (GVariant) state = g_action_get_state (action);

  thr_lane_view_set_measuring (self->lanes, g_variant_get_boolean (state));
}

void
thr_graph_add_actions (ThrGraph *self, GActionMap *map)
{
  g_autoptr (GSimpleAction) measure =
      g_simple_action_new_stateful ("measure", NULL, g_variant_new_boolean (FALSE));

  thr_follow (self, measure, "notify::state", on_measure_changed);
  g_action_map_add_action (map, G_ACTION (measure));

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      const char *type = commands[i].parameter_type;
      g_autoptr (GSimpleAction) action =
          g_simple_action_new (commands[i].name, type != NULL ? G_VARIANT_TYPE (type) : NULL);

      g_signal_connect_object (action, "activate", G_CALLBACK (on_activated), self, 0);
      g_action_map_add_action (map, G_ACTION (action));
    }
}

static void
bind_keys (GtkEventController *controller, const char *keys, const char *command)
{
  g_autofree char *action = g_strconcat ("win.", command, NULL);

  if (keys != NULL)
    gtk_shortcut_controller_add_shortcut (
        GTK_SHORTCUT_CONTROLLER (controller),
        gtk_shortcut_new (gtk_shortcut_trigger_parse_string (keys), gtk_named_action_new (action)));
}

/* These are not accelerators of the application, which would take letters away from entries. */
static void
graph_bind_keys (ThrGraph *self)
{
  GtkEventController *in_window = gtk_shortcut_controller_new ();
  GtkEventController *in_graph = gtk_shortcut_controller_new ();

  gtk_shortcut_controller_set_scope (GTK_SHORTCUT_CONTROLLER (in_window), GTK_SHORTCUT_SCOPE_MANAGED);
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      bind_keys (in_window, commands[i].window_keys, commands[i].name);
      bind_keys (in_graph, commands[i].graph_keys, commands[i].name);
    }
  gtk_widget_add_controller (GTK_WIDGET (self), in_window);
  gtk_widget_add_controller (GTK_WIDGET (self->lanes), in_graph);
}

G_DEFINE_FINAL_TYPE (ThrGraph, thr_graph, GTK_TYPE_WIDGET)

static void
thr_graph_dispose (GObject *object)
{
  ThrGraph *self = THR_GRAPH (object);

  forget_awaited_place (self);
  g_clear_pointer (&self->awaited_rule, thr_rule_unref);
  g_clear_pointer (&self->lent_pins, g_ptr_array_unref);
  g_clear_pointer (&self->box, gtk_widget_unparent);
  g_clear_object (&self->catalog);
  g_clear_object (&self->state);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (thr_graph_parent_class)->dispose (object);
}

static gboolean
thr_graph_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (THR_GRAPH (widget)->lanes));
}

static void
thr_graph_class_init (ThrGraphClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_graph_dispose;
  widget_class->focus = thr_widget_focus_children;
  widget_class->grab_focus = thr_graph_grab_focus;
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
thr_graph_init (ThrGraph *self)
{
  self->awaited_task = THR_TASK_NONE;
  self->lent_pins = g_ptr_array_new ();
  self->box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  gtk_widget_set_parent (self->box, GTK_WIDGET (self));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Graph"), -1);
}

/* Not by its visibility: this runs during layout, which must not start another. */
static void
update_scrollbar (GtkWidget *scrollbar, GtkAdjustment *adjustment)
{
  gboolean needed = gtk_adjustment_get_upper (adjustment) > gtk_adjustment_get_page_size (adjustment);

  gtk_widget_set_opacity (scrollbar, needed ? 1 : 0);
}

static GtkWidget *
add_scrollbar (ThrLaneView *lanes)
{
  GtkAdjustment *adjustment = thr_lane_view_get_adjustment (lanes);
  GtkWidget *scrollbar = gtk_scrollbar_new (GTK_ORIENTATION_VERTICAL, adjustment);
  GtkWidget *overlay = gtk_overlay_new ();

  gtk_widget_set_halign (scrollbar, GTK_ALIGN_END);
  gtk_widget_add_css_class (scrollbar, "overlay-indicator");
  thr_follow (scrollbar, adjustment, "changed", update_scrollbar);

  /* Time runs to the right in every language, and the scrollbar stays at its end. */
  gtk_widget_set_direction (overlay, GTK_TEXT_DIR_LTR);
  gtk_widget_set_direction (scrollbar, GTK_TEXT_DIR_LTR);
  gtk_overlay_set_child (GTK_OVERLAY (overlay), GTK_WIDGET (lanes));
  gtk_overlay_add_overlay (GTK_OVERLAY (overlay), scrollbar);
  gtk_widget_set_vexpand (overlay, TRUE);
  return overlay;
}

GtkWidget *
thr_graph_new (ThrDocument *document, ThrViewState *view_state)
{
  ThrGraph *self = g_object_new (THR_TYPE_GRAPH, NULL);

  self->document = g_object_ref (document);
  self->state = g_object_ref (view_state);
  self->catalog = thr_lane_catalog_new (document);
  self->ruler = thr_ruler_new (document, view_state);
  self->lanes = THR_LANE_VIEW (thr_lane_view_new (document, view_state, self->catalog));

  gtk_box_append (GTK_BOX (self->box), thr_overview_new (document, view_state));
  gtk_box_append (GTK_BOX (self->box), self->ruler);
  gtk_box_append (GTK_BOX (self->box), add_scrollbar (self->lanes));

  follow_lanes (self);
  graph_bind_keys (self);
  return GTK_WIDGET (self);
}

ThrLaneCatalog *
thr_graph_get_catalog (ThrGraph *self)
{
  return self->catalog;
}

void
thr_graph_set_follows_selection (ThrGraph *self, gboolean follows)
{
  thr_lane_view_set_follows_selection (self->lanes, follows);
}

void
thr_graph_get_picture_size (ThrGraph *self, int *width, int *height)
{
  *width = gtk_widget_get_width (self->ruler);
  *height = gtk_widget_get_height (self->ruler) + gtk_widget_get_height (GTK_WIDGET (self->lanes));
}

void
thr_graph_draw (ThrGraph *self, cairo_t *cr)
{
  GtkSnapshot *snapshot = gtk_snapshot_new ();

  GTK_WIDGET_GET_CLASS (self->ruler)->snapshot (self->ruler, snapshot);
  thr_snapshot_free_to_cairo (snapshot, cr);

  cairo_save (cr);
  cairo_translate (cr, 0, gtk_widget_get_height (self->ruler));
  thr_lane_view_export (self->lanes, cr);
  cairo_restore (cr);
}
