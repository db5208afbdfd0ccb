/* Scratch files, and loading what they name. */

#include "tests/core/workspace/scratch.h"
#include "tests/support/scratch.h"

#include <glib/gstdio.h>

const char *
scratch_path (const char *name)
{
  char *path = g_build_filename (thr_test_get_scratch_folder (), name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  g_test_queue_free (path);
  return path;
}

ThrWorkspace *
scratch_open (const char *path, GError **error)
{
  g_autoptr (ThrWorkspace) self = thr_workspace_read (path, error);

  return self != NULL && thr_workspace_check_traces (self, error) ? g_steal_pointer (&self) : NULL;
}

const char *
scratch_write (const char *name, const char *text)
{
  g_autofree char *json = g_strdelimit (g_strdup (text), "'", '"');

  /* Without flags there is no slow sync, but GLib 2.74 does not truncate either. */
  g_unlink (scratch_path (name));
  g_assert_true (
      g_file_set_contents_full (scratch_path (name), json, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  return scratch_path (name);
}

const char *
scratch_copy (const char *name, const char *data_name)
{
  g_autoptr (GFile) from = g_file_new_for_path (thr_test_get_data_path (data_name));
  g_autoptr (GFile) to = g_file_new_for_path (scratch_path (name));

  g_assert_true (g_file_copy (from, to, G_FILE_COPY_OVERWRITE | G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL, NULL,
                              NULL, NULL));
  return scratch_path (name);
}

ThrVisibility *
load_workspace (ThrWorkspace *workspace, ThrTrace *trace_or_null, const char **warnings)
{
  g_autoptr (GPtrArray) messages = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (ThrLoader) loader = thr_loader_new ();
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (ThrFilter) filter = NULL;

  g_assert_nonnull (workspace);
  for (guint i = 0; i < workspace->files->len; i++)
    {
      const ThrSavedFile *file = &g_array_index (workspace->files, ThrSavedFile, i);

      thr_loader_add_file (loader, file->path, file->time_offset);
    }
  trace = trace_or_null != NULL ? thr_trace_ref (trace_or_null) : thr_test_run_loader (loader);
  filter = thr_workspace_apply (workspace, trace, NULL, messages);

  g_ptr_array_add (messages, NULL);
  *warnings = g_strjoinv ("\n", (char **) messages->pdata);
  g_test_queue_free ((gpointer) *warnings);
  return thr_visibility_new (trace, filter, NULL, NULL);
}
