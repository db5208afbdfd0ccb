/* Copies lanes, markers, bookmarks and the view between a page and a workspace. */

#include "app/window/page-workspace.h"

#include "app/window/last-workspace.h"
#include "app/window/recent.h"
#include "app/window/tabs.h"
#include "core/session/saved-rules.h"
#include "ui/graph/graph.h"
#include "ui/inputs.h"
#include "ui/list/event-list.h"

#include <math.h>

#define PATH_KEY "workspace-path"
#define CHECKSUM_KEY "workspace-checksum"

G_STATIC_ASSERT (THR_N_SAVED_TIME_MARKERS == THR_N_TIME_MARKERS);

static ThrGraph *
get_graph (ThrTracePage *page)
{
  return THR_GRAPH (thr_trace_page_get_graph (page));
}

static ThrLaneCatalog *
get_catalog (ThrTracePage *page)
{
  return thr_graph_get_catalog (get_graph (page));
}

static void
capture_files (ThrWorkspace *self, const ThrOpenRequest *inputs)
{
  for (guint i = 0; i < inputs->files->len; i++)
    {
      const ThrSavedFile *file = &g_array_index (inputs->files, ThrSavedFile, i);
      ThrSavedFile saved = { thr_workspace_keep (self, file->path), file->time_offset,
                             thr_workspace_keep (self, file->fingerprint) };

      g_array_append_val (self->files, saved);
    }
  self->load_from = inputs->load_from;
  self->load_to = inputs->load_to;
}

static void
capture_lanes (ThrWorkspace *self, const ThrLaneLayout *layout)
{
  self->has_lanes = TRUE;
  for (guint i = 0; i < layout->lanes->len; i++)
    {
      const ThrLaneSetting *lane = &g_array_index (layout->lanes, ThrLaneSetting, i);
      ThrSavedLane saved = { thr_workspace_keep (self, lane->key), lane->height, lane->pinned,
                             lane->collapsed };

      g_array_append_val (self->lanes, saved);
    }

  for (guint i = 0; i < layout->plots->len; i++)
    {
      const ThrPlotSetting *plot = &g_array_index (layout->plots, ThrPlotSetting, i);
      ThrSavedPlot saved = { plot->source, thr_workspace_keep (self, plot->event),
                             thr_workspace_keep (self, plot->field),
                             thr_workspace_keep (self, plot->split_field) };

      g_array_append_val (self->plots, saved);
    }

  for (guint i = 0; i < layout->pairs->len; i++)
    g_ptr_array_add (self->pairs, thr_pair_spec_copy (g_ptr_array_index (layout->pairs, i)));
}

/* A bookmark belongs to the file of the event at or after it, where going to it leads. */
static guint
find_file (const ThrTrace *trace, guint n_files, ThrTime time)
{
  ThrEntryId entry = MIN (thr_entries_find_time (&trace->entries, time), trace->entries.length - 1);

  for (guint i = 1; i < n_files && trace->entries.length > 0; i++)
    {
      const ThrSource *file = g_ptr_array_index (trace->sources, i);

      if (trace->streams[thr_trace_get_entry_stream (trace, entry)].source->input == file->input)
        return i;
    }
  return 0;
}

static void
capture_marks (ThrWorkspace *self, ThrViewState *view, const ThrTrace *trace)
{
  ThrBookmarks *bookmarks = thr_view_state_get_bookmarks (view);

  for (ThrTimeMarker marker = 0; marker < THR_N_TIME_MARKERS; marker++)
    if (!thr_view_state_get_time_marker (view, marker, &self->markers[marker]))
      self->markers[marker] = THR_NOT_SET;

  for (guint i = 0; i < thr_bookmarks_get_length (bookmarks); i++)
    {
      const ThrBookmark *bookmark = thr_bookmarks_get (bookmarks, i);
      ThrSavedBookmark saved = { bookmark->time, thr_workspace_keep (self, bookmark->name),
                                 thr_workspace_keep (self, bookmark->note),
                                 find_file (trace, self->files->len, bookmark->time) };

      g_array_append_val (self->bookmarks, saved);
    }
}

static void
capture_view (ThrWorkspace *self, ThrTracePage *page)
{
  ThrViewState *view = thr_trace_page_get_view_state (page);
  ThrListOptions *options = thr_view_state_get_list_options (view);
  ThrEventList *list = THR_EVENT_LIST (thr_trace_page_get_event_list (page));
  ThrTime whole_from, whole_to;

  thr_view_state_get_range (view, &self->from, &self->to);
  thr_view_state_get_whole_range (view, &whole_from, &whole_to);
  if (self->from == whole_from && self->to == whole_to)
    self->from = self->to = THR_NOT_SET;

  self->selected =
      thr_saved_entry_from_id (thr_trace_page_get_trace (page), thr_view_state_get_selected (view));
  self->top_row = thr_saved_entry_from_id (thr_trace_page_get_trace (page), thr_event_list_get_top (list));
  self->time_mode = thr_time_mode_get_name (thr_list_options_get_time_mode (options));
  for (const char *const *field = thr_list_options_get_fields (options); *field != NULL; field++)
    g_ptr_array_add (self->columns, (gpointer) thr_workspace_keep (self, *field));
}

static void
capture_widths (ThrWorkspace *self, ThrListOptions *options)
{
  const GArray *widths = thr_list_options_get_widths (options);

  for (guint i = 0; i < widths->len; i++)
    {
      const ThrColumnWidth *width = &g_array_index (widths, ThrColumnWidth, i);
      ThrSavedWidth saved = { thr_workspace_keep (self, width->column), (int) round (width->n_chars) };

      g_array_append_val (self->column_widths, saved);
    }
}

static void
capture_panels (ThrWorkspace *self, ThrTracePage *page)
{
  ThrExplainer *explainer = thr_latency_tab_get_explainer (page);
  ThrGraphPlace place = thr_graph_get_place (get_graph (page));

  capture_widths (self, thr_view_state_get_list_options (thr_trace_page_get_view_state (page)));
  self->top_lane = thr_workspace_keep (self, place.top_lane);
  self->selected_bar =
      (ThrSavedPoint){ thr_workspace_keep (self, place.bar_lane), place.bar_time, place.bar_y };
  self->tab = thr_workspace_keep (self, thr_tab_pane_get_shown (thr_trace_page_get_tabs (page)));
  if (explainer != NULL)
    self->explained =
        thr_saved_entry_from_id (thr_trace_page_get_trace (page), thr_explainer_get_switch (explainer));
}

ThrWorkspace *
thr_page_capture_workspace (ThrTracePage *page)
{
  g_autoptr (ThrLaneLayout) layout = thr_lane_catalog_get_layout (get_catalog (page));
  ThrWorkspace *self = thr_workspace_new ();

  thr_workspace_set_origin (self, thr_page_get_workspace_path (page),
                            g_object_get_data (G_OBJECT (page), CHECKSUM_KEY));
  capture_files (self, thr_trace_page_get_inputs (page));
  thr_workspace_add_filter (self, thr_document_get_filter (thr_trace_page_get_document (page)),
                            thr_trace_page_get_trace (page));
  if (layout != NULL)
    capture_lanes (self, layout);
  capture_marks (self, thr_trace_page_get_view_state (page), thr_trace_page_get_trace (page));
  capture_view (self, page);
  capture_panels (self, page);
  return self;
}

static void
add_lane (ThrLaneLayout *layout, const ThrSource *source, const char *kind, const char *name, gint64 id)
{
  g_autofree char *key = thr_lane_make_key (source, kind, name, id);

  thr_lane_layout_add_lane (layout, &(ThrLaneSetting){ key });
}

/* Naming its group too expands that. */
static void
add_task_lane (ThrLaneLayout *layout, const ThrTask *task)
{
  const ThrProcess *process = task->process;

  if (process != NULL)
    add_lane (layout, task->source, "process", process->name != NULL ? process->name : THR_TASK_NO_NAME,
              process->pid);
  else
    add_lane (layout, task->source, "group", "threads", -1);
  add_lane (layout, task->source, "thread", task->name, MAX (task->pid, 0));
}

static void
add_chosen_lanes (ThrLaneLayout *layout, const ThrLaneChoice *choice, const ThrTrace *trace)
{
  for (guint i = 0; i < trace->n_cpus; i++)
    if (thr_lane_choice_has_cpu (choice, &trace->cpus[i]))
      {
        g_autofree char *number = g_strdup_printf ("%u", trace->cpus[i].number);

        add_lane (layout, trace->cpus[i].source, "cpu", number, -1);
      }

  for (guint i = 0; i < trace->n_tasks; i++)
    if (thr_lane_choice_has_task (choice, &trace->tasks[i]))
      add_task_lane (layout, &trace->tasks[i]);
}

void
thr_page_choose_lanes (ThrTracePage *page, const ThrLaneChoice *choice)
{
  g_autoptr (ThrLaneLayout) layout = thr_lane_layout_new ();

  add_chosen_lanes (layout, choice, thr_trace_page_get_trace (page));
  thr_lane_catalog_set_layout (get_catalog (page), layout);
}

static void
restore_lanes (ThrTracePage *page, const ThrWorkspace *self)
{
  g_autoptr (ThrLaneLayout) layout = thr_lane_layout_new ();

  for (guint i = 0; i < self->lanes->len; i++)
    {
      const ThrSavedLane *lane = &g_array_index (self->lanes, ThrSavedLane, i);

      thr_lane_layout_add_lane (
          layout, &(ThrLaneSetting){ (char *) lane->key, lane->height, lane->pinned, lane->collapsed });
    }
  add_chosen_lanes (layout, self->extra_lanes, thr_trace_page_get_trace (page));

  for (guint i = 0; i < self->plots->len; i++)
    {
      const ThrSavedPlot *plot = &g_array_index (self->plots, ThrSavedPlot, i);

      thr_lane_layout_add_plot (layout,
                                &(ThrPlotSetting){ plot->source, (char *) plot->event, (char *) plot->field,
                                                   (char *) plot->split_field });
    }

  for (guint i = 0; i < self->pairs->len; i++)
    g_ptr_array_add (layout->pairs, thr_pair_spec_copy (g_ptr_array_index (self->pairs, i)));
  thr_lane_catalog_set_layout (get_catalog (page), layout);
}

/* Bookmarks stay even where the trace has no such time, since their notes are the user's work. */
static void
restore_marks (ThrViewState *view, const ThrWorkspace *self, const ThrTrace *trace)
{
  for (ThrTimeMarker marker = 0; marker < THR_N_TIME_MARKERS; marker++)
    if (self->markers[marker] >= trace->start && self->markers[marker] <= trace->end + 1)
      thr_view_state_set_time_marker (view, marker, self->markers[marker]);

  for (guint i = 0; i < self->bookmarks->len; i++)
    {
      const ThrSavedBookmark *bookmark = &g_array_index (self->bookmarks, ThrSavedBookmark, i);

      thr_bookmarks_set (thr_view_state_get_bookmarks (view), bookmark->time, bookmark->name, bookmark->note);
    }
}

/* Selecting scrolls both the list and the graph, so it comes before their places. */
static void
restore_view (ThrTracePage *page, const ThrWorkspace *self)
{
  const ThrTrace *trace = thr_trace_page_get_trace (page);
  ThrViewState *view = thr_trace_page_get_view_state (page);
  ThrListOptions *options = thr_view_state_get_list_options (view);
  ThrEntryId selected = thr_saved_entry_find (self->selected, trace);
  ThrEntryId top = thr_saved_entry_find (self->top_row, trace);
  ThrTimeMode mode;

  if (self->time_mode != NULL && thr_time_mode_parse (self->time_mode, &mode))
    thr_list_options_set_time_mode (options, mode);
  for (guint i = 0; i < self->columns->len; i++)
    thr_list_options_add_field (options, g_ptr_array_index (self->columns, i));
  for (guint i = 0; i < self->column_widths->len; i++)
    {
      const ThrSavedWidth *width = &g_array_index (self->column_widths, ThrSavedWidth, i);

      thr_list_options_set_width (options, width->column, width->n_characters);
    }

  if (selected != THR_ENTRY_NONE)
    thr_view_state_select (view, selected);
  if (top != THR_ENTRY_NONE)
    thr_event_list_set_top (THR_EVENT_LIST (thr_trace_page_get_event_list (page)), top);
  if (self->to > trace->start && self->from <= trace->end)
    thr_view_state_set_range (view, self->from, self->to);
}

static void
restore_panels (ThrTracePage *page, const ThrWorkspace *self)
{
  ThrExplainer *explainer = thr_latency_tab_get_explainer (page);
  const ThrSavedPoint *bar = &self->selected_bar;

  thr_graph_set_place (get_graph (page), &(ThrGraphPlace){ self->top_lane, bar->lane, bar->time, bar->y });
  if (self->tab != NULL)
    thr_tab_pane_await (thr_trace_page_get_tabs (page), self->tab);
  if (explainer != NULL)
    thr_explainer_set_switch (explainer,
                              thr_saved_entry_find (self->explained, thr_trace_page_get_trace (page)));
}

void
thr_page_restore_workspace (ThrTracePage *page, const ThrWorkspace *workspace)
{
  if (workspace->has_lanes)
    restore_lanes (page, workspace);
  restore_marks (thr_trace_page_get_view_state (page), workspace, thr_trace_page_get_trace (page));
  restore_view (page, workspace);
  restore_panels (page, workspace);

  if (workspace->path != NULL)
    thr_input_set_add_path (thr_widget_get_inputs (GTK_WIDGET (page)), workspace->path);
  if (workspace->path != NULL && workspace->kernelshark == NULL && !workspace->has_unknown_rules
      && !thr_last_workspace_is_at (workspace->path))
    thr_page_set_origin (page, workspace);
}

const char *
thr_page_get_workspace_path (ThrTracePage *page)
{
  return g_object_get_data (G_OBJECT (page), PATH_KEY);
}

void
thr_page_set_origin (ThrTracePage *page, const ThrWorkspace *workspace)
{
  g_autoptr (ThrOpenRequest) recent = thr_open_request_new ();

  thr_open_request_add_file (recent, workspace->path, 0);
  thr_recent_add (recent->files);
  g_object_set_data_full (G_OBJECT (page), PATH_KEY, g_strdup (workspace->path), g_free);
  g_object_set_data_full (G_OBJECT (page), CHECKSUM_KEY, g_strdup (workspace->checksum), g_free);
}
