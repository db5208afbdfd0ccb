/* Carries the user's place over from one load of some files to the next. */

#include "app/window/reload.h"

#include "ui/graph/graph.h"

/* Times, not entries, since the new file may have other entries. */
typedef struct
{
  ThrTrace *trace;
  ThrFilter *filter;
  ThrLaneLayout *lanes; /* may be NULL */
  gboolean is_zoomed;
  ThrTime from, to;
  gboolean has_selection;
  ThrTime selected_time;
  guint32 selected_rank; /* among the entries of that time */
  gboolean has_marker[THR_N_MARKERS];
  ThrTime markers[THR_N_MARKERS];
  ThrBookmarks *bookmarks;
  ThrListOptions *list_options;
} Place;

static ThrLaneCatalog *
get_catalog (ThrTracePage *page)
{
  return thr_graph_get_catalog (THR_GRAPH (thr_trace_page_get_graph (page)));
}

static Place *
place_new (ThrTracePage *page)
{
  ThrDocument *document = thr_trace_page_get_document (page);
  ThrViewState *view = thr_trace_page_get_view_state (page);
  Place *self = g_new0 (Place, 1);
  ThrEntryId selected = thr_view_state_get_selected (view);
  ThrTime whole_from, whole_to;

  self->trace = thr_trace_ref (thr_document_get_trace (document));
  self->filter = thr_filter_ref (thr_document_get_filter (document));
  self->lanes = thr_lane_catalog_get_layout (get_catalog (page));
  self->bookmarks = g_object_ref (thr_view_state_get_bookmarks (view));
  self->list_options = g_object_ref (thr_view_state_get_list_options (view));

  thr_view_state_get_range (view, &self->from, &self->to);
  thr_view_state_get_whole_range (view, &whole_from, &whole_to);
  self->is_zoomed = self->from != whole_from || self->to != whole_to;

  self->has_selection = selected != THR_ENTRY_NONE;
  if (self->has_selection)
    {
      self->selected_time = self->trace->entries.time[selected];
      self->selected_rank = selected - thr_entries_find_time (&self->trace->entries, self->selected_time);
    }

  for (ThrMarkerId marker = 0; marker < THR_N_MARKERS; marker++)
    self->has_marker[marker] = thr_view_state_get_marker (view, marker, &self->markers[marker]);
  return self;
}

static void
place_free (gpointer data)
{
  Place *self = data;

  g_clear_pointer (&self->lanes, thr_lane_layout_unref);
  g_object_unref (self->bookmarks);
  g_object_unref (self->list_options);
  thr_filter_unref (self->filter);
  thr_trace_unref (self->trace);
  g_free (self);
}

static ThrFilter *
carry_filter_over (const ThrTrace *trace, GPtrArray *warnings, gpointer data, GError **error)
{
  const Place *self = data;

  return thr_filter_carry_over (self->filter, self->trace, trace);
}

/* A new recording has other times altogether, and then starts from the whole view. */
static void
restore_place (ThrTracePage *page, gpointer data)
{
  const Place *self = data;
  const ThrTrace *trace = thr_document_get_trace (thr_trace_page_get_document (page));
  ThrViewState *view = thr_trace_page_get_view_state (page);

  if (self->lanes != NULL)
    thr_lane_catalog_set_layout (get_catalog (page), self->lanes);

  thr_list_options_add_from (thr_view_state_get_list_options (view), self->list_options);
  thr_bookmarks_add_from (thr_view_state_get_bookmarks (view), self->bookmarks, trace->start, trace->end + 1);

  if (self->has_selection)
    {
      guint64 entry =
          (guint64) thr_entries_find_time (&trace->entries, self->selected_time) + self->selected_rank;

      if (entry < trace->entries.length && trace->entries.time[entry] == self->selected_time)
        thr_view_state_select (view, entry);
    }

  for (ThrMarkerId marker = 0; marker < THR_N_MARKERS; marker++)
    if (self->has_marker[marker] && self->markers[marker] >= trace->start
        && self->markers[marker] <= trace->end)
      thr_view_state_set_marker (view, marker, self->markers[marker]);

  if (self->is_zoomed && self->to > trace->start && self->from <= trace->end)
    thr_view_state_set_range (view, self->from, self->to);
}

ThrOpenRequest *
thr_reload_request_new (ThrTracePage *page)
{
  ThrOpenRequest *request = thr_open_request_copy_inputs (thr_trace_page_get_inputs (page));

  request->make_filter = carry_filter_over;
  request->opened = restore_place;
  request->data = place_new (page);
  request->free_data = place_free;
  return request;
}

gboolean
thr_reload_is_possible (ThrTracePage *page)
{
  const GArray *files = thr_trace_page_get_inputs (page)->files;

  for (guint i = 0; i < files->len; i++)
    {
      const char *path = g_array_index (files, ThrOpenFile, i).path;

      if (g_str_equal (path, "-") || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
        return FALSE;
    }
  return TRUE;
}

GPtrArray *
thr_reload_watch_files (ThrTracePage *page)
{
  const GArray *files = thr_trace_page_get_inputs (page)->files;
  GPtrArray *monitors = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < files->len; i++)
    {
      g_autoptr (GFile) file = g_file_new_for_path (g_array_index (files, ThrOpenFile, i).path);
      GFileMonitor *monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);

      if (monitor == NULL)
        continue;
      g_signal_connect_object (monitor, "changed", G_CALLBACK (thr_trace_page_check_files), page,
                               G_CONNECT_SWAPPED);
      g_ptr_array_add (monitors, monitor);
    }
  return monitors;
}
