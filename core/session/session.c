/* Reads the workspace, loads the traces, and works out the rules to start with. */

#include "core/session/session.h"

#include "core/base/error.h"
#include "core/base/shared.h"
#include "core/session/loader.h"
#include "core/session/trace-files.h"
#include "core/session/workspace-file.h"

#include <glib/gi18n.h>

ThrSession *
thr_session_new (void)
{
  ThrSession self = {
    .files = g_array_new (FALSE, FALSE, sizeof (ThrSavedFile)),
    .load_from = G_MININT64,
    .load_to = G_MAXINT64,
    .byte_limit = G_MAXUINT64,
    .warnings = g_ptr_array_new_with_free_func (g_free),
    .inputs = thr_input_set_new (),
    .strings = g_string_chunk_new (256),
  };

  return g_atomic_rc_box_dup (sizeof self, &self);
}

static void
clear_session (gpointer data)
{
  ThrSession *self = data;

  g_clear_pointer (&self->workspace, thr_workspace_free);
  g_clear_pointer (&self->resumption, thr_resumption_free);
  g_clear_pointer (&self->filter, thr_filter_unref);
  g_clear_pointer (&self->trace, thr_trace_unref);
  thr_input_set_free (self->inputs);
  g_ptr_array_unref (self->warnings);
  g_array_unref (self->files);
  g_string_chunk_free (self->strings);
}

THR_DEFINE_SHARED (ThrSession, thr_session, clear_session)

void
thr_session_add_file (ThrSession *self, const char *path, ThrTime time_offset)
{
  ThrSavedFile file = { g_string_chunk_insert (self->strings, path), time_offset };

  g_array_append_val (self->files, file);
}

void
thr_session_add_files_of (ThrSession *self, const ThrWorkspace *workspace)
{
  for (guint i = 0; i < workspace->files->len; i++)
    {
      ThrSavedFile file = g_array_index (workspace->files, ThrSavedFile, i);

      file.path = g_string_chunk_insert (self->strings, file.path);
      if (file.fingerprint != NULL)
        file.fingerprint = g_string_chunk_insert (self->strings, file.fingerprint);
      g_array_append_val (self->files, file);
    }
  thr_workspace_choose_load_range (workspace, &self->load_from, &self->load_to);
  if (self->symbol_places.folder == NULL && self->symbol_places.kallsyms == NULL)
    self->symbol_places = workspace->symbol_places;
}

void
thr_session_take_workspace (ThrSession *self, ThrWorkspace *workspace)
{
  self->workspace = workspace;
  g_array_set_size (self->files, 0);
  thr_session_add_files_of (self, workspace);
}

gboolean
thr_session_add_last_workspace (ThrSession *self, GError **error)
{
  g_autofree char *path = thr_last_workspace_get_path ();

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    {
      g_set_error_literal (
          error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
          _ ("There is no last workspace yet. One is saved when a window with a trace is closed."));
      return FALSE;
    }

  thr_session_add_file (self, path, 0);
  self->is_saved_work = TRUE;
  return TRUE;
}

void
thr_session_add_arguments (ThrSession *self,
                           char *const *paths,
                           const ThrFilterOptions *filter_options,
                           ThrWorkspaceOptions *workspace_options)
{
  for (guint i = 0; paths[i] != NULL; i++)
    thr_session_add_file (self, paths[i], thr_workspace_options_get_offset (workspace_options, i));
  thr_filter_options_get_load_range (filter_options, &self->load_from, &self->load_to);
  self->symbol_places = thr_filter_options_get_symbol_places (filter_options);
  thr_workspace_options_add_inputs (workspace_options, self->inputs);
  self->filter_options = filter_options;
  self->workspace_options = workspace_options;
}

ThrSession *
thr_session_new_for_start (const ThrSession *self, guint64 n_bytes)
{
  ThrSession *start;

  if (self->workspace != NULL || self->trace != NULL || !thr_files_can_be_read_twice (self->files))
    return NULL;

  start = thr_session_new ();
  for (guint i = 0; i < self->files->len; i++)
    thr_session_add_file (start, g_array_index (self->files, ThrSavedFile, i).path,
                          g_array_index (self->files, ThrSavedFile, i).time_offset);
  start->load_from = self->load_from;
  start->load_to = self->load_to;
  start->symbol_places = self->symbol_places;
  start->byte_limit = n_bytes;
  start->is_saved_work = self->is_saved_work;
  start->filter_options = self->filter_options;
  start->workspace_options = self->workspace_options;
  start->lanes = self->lanes;
  thr_input_set_add_all (start->inputs, self->inputs, TRUE);
  if (self->resumption != NULL)
    {
      start->resumption = thr_resumption_new ();
      start->resumption->borrowed = self->resumption->borrowed;
    }
  return start;
}

static gboolean
read_workspace (ThrSession *self, GError **error)
{
  const char *path = g_array_index (self->files, ThrSavedFile, 0).path;
  ThrWorkspace *workspace;

  if (self->workspace != NULL || self->files->len > 1
      || !(self->is_saved_work || thr_workspace_detect (path)))
    return TRUE;

  workspace = thr_workspace_read (path, error);
  if (workspace == NULL)
    return FALSE;

  /* It is kept even if its trace is missing, as the user may yet find that. */
  thr_session_take_workspace (self, workspace);
  return thr_workspace_check_traces (workspace, error);
}

/* They are taken now, since the files may have been recorded over by the time that work is saved. */
static void
take_fingerprints (ThrSession *self)
{
  for (guint i = 0; i < self->files->len; i++)
    {
      const ThrSource *source = g_ptr_array_index (self->trace->sources, i);
      g_autofree char *fingerprint = thr_input_make_fingerprint (source->input);

      g_array_index (self->files, ThrSavedFile, i).fingerprint =
          g_string_chunk_insert (self->strings, fingerprint);
    }
}

static gboolean
load_files (ThrSession *self, ThrProgress *progress, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrLoader) loader = thr_loader_new ();

  /* A workspace may have named a pipe, which is for the session that reads it all. */
  if (self->byte_limit != G_MAXUINT64 && !thr_files_can_be_read_twice (self->files))
    return thr_fail (error, THR_ERROR_UNSUPPORTED, _ ("It can only be read whole"));

  thr_loader_set_byte_limit (loader, self->byte_limit);
  thr_loader_set_symbol_places (loader, self->symbol_places);
  thr_loader_set_progress (loader, progress);
  thr_loader_set_time_range (loader, self->load_from, self->load_to);
  for (guint i = 0; i < self->files->len; i++)
    {
      const ThrSavedFile *file = &g_array_index (self->files, ThrSavedFile, i);

      thr_loader_add_file (loader, file->path, file->time_offset);
    }

  self->trace = thr_loader_run (loader, cancellable, error);
  if (self->trace != NULL && self->resumption != NULL)
    take_fingerprints (self);
  return self->trace != NULL;
}

static gboolean
resolve_options (ThrSession *self, GError **error)
{
  g_autoptr (ThrFilter) typed =
      thr_filter_options_resolve (self->filter_options, self->trace, self->warnings, error);

  if (self->lanes != NULL)
    thr_lane_choice_check (self->lanes, self->trace, self->warnings);
  if (typed != NULL)
    self->filter =
        thr_workspace_options_resolve (self->workspace_options, self->trace, typed, self->warnings, error);
  return self->filter != NULL;
}

/* Puts the rules of the workspace or the kept work before those of the options. */
static void
add_saved_rules (ThrSession *self)
{
  ThrWorkspace *work = thr_session_get_work (self);
  g_autoptr (ThrFilter) given = NULL;

  if (work == NULL || (self->resumption != NULL && self->resumption->outcome == THR_RESUMED_BUT_RULES))
    return;

  given = self->filter;
  self->filter = thr_workspace_apply (work, self->trace, given, self->warnings);
  if (work->path != NULL)
    thr_input_set_add_path (self->inputs, work->path);
}

gboolean
thr_session_open (ThrSession *self, ThrProgress *progress, GCancellable *cancellable, GError **error)
{
  gboolean has_offsets =
      self->workspace_options != NULL && thr_workspace_options_has_offsets (self->workspace_options);

  if (!read_workspace (self, error))
    return FALSE;
  if (self->resumption != NULL)
    thr_resumption_prepare (self->resumption, self->files, has_offsets || self->workspace != NULL,
                            self->warnings);
  if (self->trace == NULL && !load_files (self, progress, cancellable, error))
    return FALSE;

  thr_trace_add_inputs (self->trace, self->inputs);
  if (self->filter_options != NULL && !resolve_options (self, error))
    return FALSE;
  if (self->resumption != NULL)
    thr_resumption_choose (self->resumption, self->files, &self->workspace, self->trace, self->filter,
                           self->warnings);
  add_saved_rules (self);
  return TRUE;
}

ThrWorkspace *
thr_session_get_work (const ThrSession *self)
{
  return self->workspace != NULL || self->resumption == NULL ? self->workspace : self->resumption->work;
}
