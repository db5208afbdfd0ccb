/* Fuzzes saved work, Thresher's and KernelShark's, and puts it on a small trace. The
 * files that it names are never opened. */

#include "core/session/workspace-file.h"
#include "core/session/workspace-json.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/targets.h"

#include <sys/mman.h>
#include <unistd.h>

static ThrWorkspace *
read_workspace (GBytes *input, GError **error)
{
  int fd = memfd_create ("workspace", MFD_CLOEXEC);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  gssize size = (gssize) g_bytes_get_size (input);
  ThrWorkspace *workspace;

  g_assert_true (write (fd, g_bytes_get_data (input, NULL), size) == size);
  thr_workspace_detect (path);
  workspace = thr_workspace_read (path, error);
  close (fd);
  return workspace;
}

gboolean
thr_fuzz_workspace (GBytes *input)
{
  ThrTrace *trace = thr_fuzz_get_trace ();
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrWorkspace) workspace = read_workspace (input, &error);
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (ThrFilter) filter = NULL;

  if (workspace == NULL)
    {
      thr_assert_printable (error->message);
      return FALSE;
    }

  filter = thr_workspace_apply (workspace, trace, NULL, warnings);
  thr_exercise_filter (trace, filter);
  thr_saved_entry_find (workspace->selected, trace);
  for (guint i = 0; i < warnings->len; i++)
    thr_assert_printable (g_ptr_array_index (warnings, i));

  g_free (thr_workspace_write_json (workspace, workspace->files->len > 0 ? "saved.thresher" : NULL));
  return TRUE;
}
