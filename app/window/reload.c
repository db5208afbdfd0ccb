/* Carries the user's place over from one load of some files to the next. */

#include "app/window/reload.h"

#include "app/window/keeper.h"
#include "app/window/page-workspace.h"

ThrOpenRequest *
thr_reload_request_new (ThrTracePage *page)
{
  ThrOpenRequest *request = thr_open_request_new ();

  thr_open_request_take_workspace (request, thr_page_capture_workspace (page));
  request->is_reload = TRUE;
  request->borrowed = thr_keeper_get_borrowed (page);
  return request;
}

gboolean
thr_reload_is_possible (ThrTracePage *page)
{
  const GArray *files = thr_trace_page_get_inputs (page)->files;

  for (guint i = 0; i < files->len; i++)
    {
      const char *path = g_array_index (files, ThrSavedFile, i).path;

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
      g_autoptr (GFile) file = g_file_new_for_path (g_array_index (files, ThrSavedFile, i).path);
      GFileMonitor *monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);

      if (monitor == NULL)
        continue;
      g_signal_connect_object (monitor, "changed", G_CALLBACK (thr_trace_page_check_files), page,
                               G_CONNECT_SWAPPED);
      g_ptr_array_add (monitors, monitor);
    }
  return monitors;
}
