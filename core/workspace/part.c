/* Points a workspace at a part, and finds it a name that replaces nobody's work. */

#include "core/workspace/part.h"

#include "core/base/error.h"
#include "core/workspace/trace-files.h"
#include "core/workspace/workspace-file.h"

#define SUFFIX ".workspace.json"

static char *
choose_path (const char *part_path)
{
  const char *dot = strrchr (part_path, '.');
  int length =
      (int) (dot != NULL && strchr (dot, '/') == NULL ? (gsize) (dot - part_path) : strlen (part_path));
  char *path = g_strdup_printf ("%.*s" SUFFIX, length, part_path);

  for (guint number = 2; g_file_test (path, G_FILE_TEST_EXISTS); number++)
    {
      g_free (path);
      path = g_strdup_printf ("%.*s-%u" SUFFIX, length, part_path, number);
    }
  return path;
}

/* That keeps the times of the original file, where text has them as they were shown. */
static gboolean
is_trace_dat (const ThrInput *part)
{
  char start[sizeof THR_DAT_MAGIC] = "";

  thr_input_read (part, 0, start, sizeof start - 1);
  return g_str_equal (start, THR_DAT_MAGIC);
}

char *
thr_workspace_save_for_part (ThrWorkspace *self, const char *part_path, GError **error)
{
  g_autoptr (ThrInput) part = NULL;
  g_autofree char *fingerprint = NULL;
  g_autofree char *path = NULL;
  ThrSavedFile *file;

  g_return_val_if_fail (self->files->len == 1, NULL);

  part = thr_input_open (part_path, NULL, error);
  if (part == NULL)
    {
      thr_error_name_file (error, part_path);
      return NULL;
    }

  fingerprint = thr_input_make_fingerprint (part);
  file = &g_array_index (self->files, ThrSavedFile, 0);
  file->path = thr_workspace_keep (self, part_path);
  file->fingerprint = thr_workspace_keep (self, fingerprint);
  if (!is_trace_dat (part))
    file->time_offset = 0;
  self->load_from = G_MININT64;
  self->load_to = G_MAXINT64;

  path = choose_path (part_path);
  return thr_workspace_save (self, path, NULL, error) ? g_steal_pointer (&path) : NULL;
}
