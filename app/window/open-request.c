/* Loads a trace and applies its first rules, off the main thread. */

#include "app/window/open-request.h"

#include "app/window/keeper.h"
#include "app/window/resumption.h"
#include "core/session/trace-files.h"

#include <glib/gi18n.h>

typedef struct
{
  ThrOpenRequest *request;
  ThrLoader *loader;
  ThrResumption *resumption;
  GPtrArray *warnings;
} Job;

static void
clear_file (gpointer data)
{
  ThrSavedFile *file = data;

  g_free ((char *) file->path);
  g_free ((char *) file->fingerprint);
}

ThrOpenRequest *
thr_open_request_new (void)
{
  ThrOpenRequest *self = g_atomic_rc_box_new0 (ThrOpenRequest);

  self->files = g_array_new (FALSE, FALSE, sizeof (ThrSavedFile));
  g_array_set_clear_func (self->files, clear_file);
  self->load_from = G_MININT64;
  self->load_to = G_MAXINT64;
  return self;
}

ThrOpenRequest *
thr_open_request_copy_inputs (const ThrOpenRequest *self)
{
  ThrOpenRequest *copy = thr_open_request_new ();

  for (guint i = 0; i < self->files->len; i++)
    {
      const ThrSavedFile *file = &g_array_index (self->files, ThrSavedFile, i);

      thr_open_request_add_file (copy, file->path, file->time_offset);
      g_array_index (copy->files, ThrSavedFile, i).fingerprint = g_strdup (file->fingerprint);
    }
  copy->load_from = self->load_from;
  copy->load_to = self->load_to;
  return copy;
}

ThrOpenRequest *
thr_open_request_ref (ThrOpenRequest *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_request (gpointer data)
{
  ThrOpenRequest *self = data;

  if (self->free_data != NULL)
    self->free_data (self->data);
  g_clear_pointer (&self->workspace, thr_workspace_free);
  g_clear_pointer (&self->trace, thr_trace_unref);
  g_clear_pointer (&self->kept, thr_kept_work_free);
  g_clear_pointer (&self->earlier, thr_workspace_free);
  g_array_unref (self->files);
}

void
thr_open_request_unref (ThrOpenRequest *self)
{
  g_atomic_rc_box_release_full (self, clear_request);
}

void
thr_open_request_add_file (ThrOpenRequest *self, const char *path, ThrTime time_offset)
{
  ThrSavedFile file = { g_strdup (path), time_offset };

  g_array_append_val (self->files, file);
}

void
thr_open_request_take_workspace (ThrOpenRequest *self, ThrWorkspace *workspace)
{
  self->workspace = workspace;
  g_array_set_size (self->files, 0);
  for (guint i = 0; i < workspace->files->len; i++)
    {
      const ThrSavedFile *file = &g_array_index (workspace->files, ThrSavedFile, i);

      thr_open_request_add_file (self, file->path, file->time_offset);
    }
  thr_workspace_choose_load_range (workspace, &self->load_from, &self->load_to);
}

char *
thr_path_describe (const char *path)
{
  g_autofree char *base = g_path_get_basename (path);

  return thr_text_to_printable (thr_text_from_string (base));
}

char *
thr_open_files_suggest_name (const GArray *files, const char *suffix)
{
  const char *path = g_array_index (files, ThrSavedFile, 0).path;
  g_autofree char *name = g_filename_display_basename (g_str_equal (path, "-") ? "trace" : path);
  char *dot = strrchr (name, '.');

  if (dot != NULL && dot != name)
    *dot = '\0';
  return g_strconcat (name, suffix, NULL);
}

char *
thr_open_files_describe (const GArray *files)
{
  const char *path = g_array_index (files, ThrSavedFile, 0).path;
  g_autofree char *name =
      g_str_equal (path, "-") ? g_strdup (_ ("Standard input")) : thr_path_describe (path);
  guint n_more = files->len - 1;

  if (n_more == 0)
    return g_steal_pointer (&name);
  return g_strdup_printf (ngettext ("%s and %u more file", "%s and %u more files", n_more), name, n_more);
}

gboolean
thr_open_files_can_be_read_twice (const GArray *files)
{
  for (guint i = 0; i < files->len; i++)
    if (!thr_path_can_be_read_twice (g_array_index (files, ThrSavedFile, i).path))
      return FALSE;
  return TRUE;
}

static void
job_free (gpointer data)
{
  Job *job = data;

  thr_open_request_unref (job->request);
  thr_loader_free (job->loader);
  g_clear_pointer (&job->resumption, thr_resumption_free);
  g_ptr_array_unref (job->warnings);
  g_free (job);
}

static gboolean
read_saved_work (ThrOpenRequest *request, GError **error)
{
  const char *path = g_array_index (request->files, ThrSavedFile, 0).path;
  ThrWorkspace *workspace;

  if (request->workspace != NULL || request->files->len > 1
      || !(request->is_saved_work || thr_workspace_detect (path)))
    return TRUE;

  workspace = thr_workspace_read (path, error);
  if (workspace == NULL)
    return FALSE;

  /* The request keeps one whose trace is missing, which the user may yet find. */
  thr_open_request_take_workspace (request, workspace);
  return thr_workspace_check_traces (workspace, error);
}

/* They are taken now, since the files may have been recorded over by the time that work is saved. */
static void
take_fingerprints (GArray *files, const ThrTrace *trace)
{
  for (guint i = 0; i < files->len; i++)
    {
      ThrSavedFile *file = &g_array_index (files, ThrSavedFile, i);
      const ThrSource *source = g_ptr_array_index (trace->sources, i);

      g_free ((char *) file->fingerprint);
      file->fingerprint = thr_input_make_fingerprint (source->input);
    }
}

static ThrTrace *
load_files (Job *job, GCancellable *cancellable, GError **error)
{
  ThrOpenRequest *request = job->request;
  ThrTrace *trace;

  thr_loader_set_time_range (job->loader, request->load_from, request->load_to);
  for (guint i = 0; i < request->files->len; i++)
    {
      const ThrSavedFile *file = &g_array_index (request->files, ThrSavedFile, i);

      thr_loader_add_file (job->loader, file->path, file->time_offset);
    }

  trace = thr_loader_run (job->loader, cancellable, error);
  if (trace != NULL)
    take_fingerprints (request->files, trace);
  return trace;
}

static ThrVisibility *
load (Job *job, GCancellable *cancellable, GError **error)
{
  ThrOpenRequest *request = job->request;
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (ThrFilter) given = NULL;
  g_autoptr (ThrFilter) filter = NULL;

  if (!read_saved_work (request, error))
    return NULL;

  /* The trace may be the one that a page has just kept work for. */
  thr_keeper_wait ();
  job->resumption = thr_resumption_new (request, job->warnings);
  trace = request->trace != NULL ? thr_trace_ref (request->trace) : load_files (job, cancellable, error);
  if (trace == NULL)
    return NULL;

  for (guint i = 0; i < trace->warnings->len; i++)
    g_ptr_array_add (job->warnings, g_strdup (g_ptr_array_index (trace->warnings, i)));

  if (request->make_filter != NULL)
    {
      given = request->make_filter (trace, job->warnings, request->data, error);
      if (given == NULL)
        return NULL;
    }
  filter = thr_resumption_choose (job->resumption, request, trace, given, job->warnings);
  return thr_visibility_new (trace, filter, cancellable, error);
}

static void
run_job (GTask *task, gpointer source, gpointer job, GCancellable *cancellable)
{
  GError *error = NULL;
  ThrVisibility *visibility = load (job, cancellable, &error);

  if (visibility != NULL)
    g_task_return_pointer (task, visibility, (GDestroyNotify) thr_visibility_unref);
  else
    g_task_return_error (task, error);
}

GTask *
thr_open_request_start (ThrOpenRequest *self,
                        GCancellable *cancellable,
                        GAsyncReadyCallback callback,
                        gpointer data)
{
  GTask *task = g_task_new (NULL, cancellable, callback, data);
  Job *job = g_new0 (Job, 1);

  job->request = thr_open_request_ref (self);
  job->loader = thr_loader_new ();
  job->warnings = g_ptr_array_new_with_free_func (g_free);

  g_task_set_task_data (task, job, job_free);
  g_task_run_in_thread (task, run_job);
  return task;
}

ThrOpenRequest *
thr_open_task_get_request (GTask *task)
{
  const Job *job = g_task_get_task_data (task);

  return job->request;
}

ThrResumption *
thr_open_task_get_resumption (GTask *task)
{
  const Job *job = g_task_get_task_data (task);

  return job->resumption;
}

double
thr_open_task_get_fraction (gpointer task)
{
  const Job *job = g_task_get_task_data (task);

  return thr_progress_get_fraction (thr_loader_get_progress (job->loader));
}

ThrVisibility *
thr_open_task_finish (GTask *task, const GPtrArray **warnings, GError **error)
{
  const Job *job = g_task_get_task_data (task);

  *warnings = job->warnings;
  return g_task_propagate_pointer (task, error);
}
