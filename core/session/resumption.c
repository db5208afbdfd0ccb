/* Chooses between kept work and what a session brings. */

#include "core/session/resumption.h"

#include "core/session/trace-files.h"
#include "core/session/workspace-file.h"

#include <glib/gstdio.h>

char *
thr_get_kept_work_folder (void)
{
  return g_build_filename (g_get_user_state_dir (), "thresher", "kept", NULL);
}

char *
thr_last_workspace_get_path (void)
{
  return g_build_filename (g_get_user_state_dir (), "thresher", "last-workspace.json", NULL);
}

gboolean
thr_last_workspace_is_at (const char *path)
{
  g_autofree char *last = thr_last_workspace_get_path ();

  return thr_path_is_same_file (path, last);
}

/* One that cannot be read may be a newer Thresher's, so it is moved aside, not overwritten. */
static gboolean
make_way (const char *path)
{
  g_autoptr (ThrWorkspace) old = thr_workspace_read (path, NULL);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *aside = NULL;

  if (old != NULL || !g_file_test (path, G_FILE_TEST_EXISTS))
    return g_mkdir_with_parents (folder, 0700) == 0;

  aside = thr_workspace_set_aside (path);
  return aside != NULL;
}

gboolean
thr_last_workspace_save (const ThrWorkspace *workspace, GError **error)
{
  g_autofree char *path = thr_last_workspace_get_path ();

  return !make_way (path) || thr_workspace_save_privately (workspace, path, error);
}

gboolean
thr_files_can_be_read_twice (const GArray *files)
{
  for (guint i = 0; i < files->len; i++)
    if (!thr_path_can_be_read_twice (g_array_index (files, ThrSavedFile, i).path))
      return FALSE;
  return TRUE;
}

static ThrKeptWork *
find_kept_work (const GArray *files)
{
  g_autofree char *folder = thr_get_kept_work_folder ();

  return thr_kept_work_new (folder, files);
}

/* Offsets must be known before loading, so these files are told by their bytes as they are
 * stored, and not as unpacked. NULL if one cannot be read twice. */
static ThrKeptWork *
find_before_loading (const GArray *files)
{
  g_autoptr (ThrWorkspace) stored = thr_workspace_new ();

  for (guint i = 0; i < files->len; i++)
    {
      const char *path = g_array_index (files, ThrSavedFile, i).path;
      g_autoptr (ThrInput) input =
          thr_path_can_be_read_twice (path) ? thr_input_open (path, NULL, NULL) : NULL;
      g_autofree char *fingerprint = input != NULL ? thr_input_make_fingerprint (input) : NULL;

      if (fingerprint == NULL)
        return NULL;
      g_array_append_vals (stored->files,
                           &(ThrSavedFile){ path, 0, thr_workspace_keep (stored, fingerprint) }, 1);
    }
  return find_kept_work (stored->files);
}

ThrResumption *
thr_resumption_new (void)
{
  return g_new0 (ThrResumption, 1);
}

void
thr_resumption_prepare (ThrResumption *self, GArray *files, gboolean has_offsets, GPtrArray *warnings)
{
  if (self->kept == NULL && files->len > 1)
    self->kept = find_before_loading (files);
  if (self->kept == NULL)
    return;

  g_clear_pointer (&self->work, thr_workspace_free);
  self->work = thr_kept_work_read (self->kept, warnings);
  for (guint i = 0; i < files->len && self->work != NULL && !has_offsets; i++)
    {
      ThrTime offset = g_array_index (self->work->files, ThrSavedFile, i).time_offset;

      g_array_index (files, ThrSavedFile, i).time_offset = offset;
      self->has_kept_offsets |= offset != 0;
    }
}

void
thr_resumption_free (ThrResumption *self)
{
  g_clear_pointer (&self->kept, thr_kept_work_free);
  g_clear_pointer (&self->work, thr_workspace_free);
  g_clear_pointer (&self->earlier, thr_workspace_free);
  g_clear_pointer (&self->left, thr_workspace_free);
  g_free (self);
}

/* Whether the file at @index is the recording that @work was done on, though it may have grown. */
static gboolean
fits_file (const ThrWorkspace *work, const ThrTrace *trace, guint index)
{
  const ThrSource *source;
  const char *fingerprint;

  if (index >= work->files->len || index >= trace->sources->len)
    return TRUE;

  source = g_ptr_array_index (trace->sources, index);
  fingerprint = g_array_index (work->files, ThrSavedFile, index).fingerprint;
  return fingerprint == NULL || thr_input_continues (source->input, fingerprint);
}

static gboolean
fits (const ThrWorkspace *work, const ThrTrace *trace)
{
  for (guint i = 0; i < work->files->len; i++)
    if (!fits_file (work, trace, i))
      return FALSE;
  return TRUE;
}

/* Moves to `left` the bookmarks of those files of @work that have been recorded anew. */
static void
leave_bookmarks (ThrResumption *self, ThrWorkspace *work, const ThrTrace *trace, const char *where)
{
  ThrBookmark *bookmarks = (gpointer) work->bookmarks->data;
  g_autofree gboolean *is_same = g_new (gboolean, work->files->len);
  guint n_staying = 0;

  for (guint i = 0; i < work->files->len; i++)
    is_same[i] = fits_file (work, trace, i);

  self->left = thr_workspace_new ();
  thr_workspace_set_origin (self->left, where, NULL);
  for (guint i = 0; i < work->bookmarks->len; i++)
    if (bookmarks[i].file < work->files->len && is_same[bookmarks[i].file])
      bookmarks[n_staying++] = bookmarks[i];
    else
      thr_workspace_add_bookmark (self->left, &bookmarks[i]);
  g_array_set_size (work->bookmarks, n_staying);
}

/* It has been fitted to the trace, so there is no change to warn of. */
static void
forget_fingerprints (ThrWorkspace *work)
{
  for (guint i = 0; i < work->files->len; i++)
    g_array_index (work->files, ThrSavedFile, i).fingerprint = NULL;
}

static void
carry_over (ThrResumption *self, ThrWorkspace *carried, const ThrWorkspace *kept, const ThrTrace *trace)
{
  self->unsaved = THR_ALL_PARTS;
  if (!fits (carried, trace))
    {
      g_autoptr (ThrWorkspace) old = thr_kept_work_read_namesake (self->kept);

      leave_bookmarks (self, carried, trace, old != NULL ? old->path : NULL);
    }
  forget_fingerprints (carried);

  /* Saving in place would take those bookmarks out of the workspace. */
  if (self->left != NULL && self->left->bookmarks->len > 0)
    {
      self->outcome = THR_RESUMED_NEW_RECORDING;
      thr_workspace_set_origin (carried, NULL, NULL);
    }

  /* A workspace may be meant for others, so it gets no private notes unasked. */
  if (kept != NULL && carried->path == NULL && self->borrowed != THR_ALL_PARTS)
    thr_workspace_add_bookmarks (carried, kept);
}

static gboolean
would_replace (const ThrWorkspace *workspace, const ThrWorkspace *kept)
{
  ThrWorkspaceParts present =
      (kept->rules->len > 0 ? THR_PART_RULES : 0) | (kept->has_lanes ? THR_PART_LANES : 0);

  return thr_workspace_compare (workspace, kept, present) != 0;
}

/* Looking at a workspace costs no kept work: that is replaced only once the user changes something. */
static void
show_workspace (ThrResumption *self, const ThrWorkspace *workspace, const ThrTrace *trace)
{
  const ThrWorkspace *kept = self->work;

  self->unsaved = THR_ALL_PARTS;
  if (!fits (workspace, trace) || (kept != NULL && would_replace (workspace, kept)))
    self->borrowed = THR_ALL_PARTS;
  if (kept != NULL)
    {
      self->outcome = THR_RESUMED_WORKSPACE;
      self->earlier = g_steal_pointer (&self->work);
    }
}

/* Files that are opened together for the first time bring their own bookmarks. */
static ThrWorkspace *
gather_bookmarks (const GArray *files, GPtrArray *warnings)
{
  g_autoptr (ThrWorkspace) work = thr_workspace_new ();

  for (guint i = 0; i < files->len; i++)
    {
      g_autoptr (GArray) alone = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (ThrSavedFile)),
                                                      &g_array_index (files, ThrSavedFile, i), 1);
      g_autoptr (ThrKeptWork) kept = find_kept_work (alone);
      g_autoptr (ThrWorkspace) own = thr_kept_work_read (kept, warnings);

      if (own == NULL)
        continue;
      thr_workspace_take_offsets (own, alone);
      thr_workspace_add_bookmarks (work, own);
    }
  return work->bookmarks->len > 0 ? g_steal_pointer (&work) : NULL;
}

/* For files that have no work of their own yet. */
static void
consider_namesake (ThrResumption *self, const GArray *files, const ThrTrace *trace)
{
  g_autoptr (ThrWorkspace) old = thr_kept_work_read_namesake (self->kept);

  if (old == NULL)
    return;

  if (fits (old, trace))
    {
      forget_fingerprints (old);
      thr_workspace_set_origin (old, NULL, NULL);
      thr_workspace_take_offsets (old, files);
      self->work = g_steal_pointer (&old);
      self->unsaved = THR_ALL_PARTS;
      return;
    }

  leave_bookmarks (self, old, trace, old->path);
  thr_workspace_forget_places (old);
  if (self->left->bookmarks->len > 0 || old->rules->len > 0)
    self->outcome = THR_RESUMED_NEW_RECORDING;
  if (old->rules->len > 0)
    self->earlier = g_steal_pointer (&old);
}

static gboolean
has_time_rule (const ThrFilter *filter)
{
  for (guint i = 0; i < filter->n_rules; i++)
    if (filter->rules[i]->kind == THR_RULE_TIME)
      return TRUE;
  return FALSE;
}

/* The kept rules give way to @given, and so does a view that those may leave empty. */
static void
make_way_for_rules (ThrResumption *self, const ThrFilter *given)
{
  if (self->work->rules->len > 0)
    self->outcome = THR_RESUMED_BUT_RULES;
  if (has_time_rule (given))
    self->work->from = self->work->to = THR_NOT_SET;
}

static void
resume (ThrResumption *self, const GArray *files, const ThrTrace *trace, GPtrArray *warnings)
{
  /* Writing notes where the files are now, and that their work is in use. */
  if (self->work != NULL)
    self->unsaved = THR_PART_FILES;
  else if (thr_files_can_be_read_twice (files))
    consider_namesake (self, files, trace);

  if (self->work == NULL && files->len > 1)
    self->work = gather_bookmarks (files, warnings);
  if (self->work != NULL && self->outcome == THR_RESUMED_NOTHING)
    self->outcome = THR_RESUMED_ALL;
}

/* After a crash, the last workspace is of an earlier day. */
static gboolean
is_outdated (const ThrResumption *self, const ThrWorkspace *workspace)
{
  return self->work != NULL && workspace->path != NULL && thr_last_workspace_is_at (workspace->path)
         && thr_kept_work_is_newer_than (self->kept, workspace->path);
}

void
thr_resumption_choose (ThrResumption *self,
                       const GArray *files,
                       ThrWorkspace **workspace,
                       const ThrTrace *trace,
                       const ThrFilter *given,
                       GPtrArray *warnings)
{
  gboolean has_rules = given != NULL && given->n_rules > 0;

  if (self->kept == NULL)
    {
      self->kept = find_kept_work (files);
      self->work = thr_kept_work_read (self->kept, warnings);
    }
  if (self->work != NULL)
    thr_workspace_take_offsets (self->work, files);
  if (*workspace != NULL && !self->is_reload && is_outdated (self, *workspace))
    g_clear_pointer (workspace, thr_workspace_free);

  self->borrowed |= has_rules ? THR_PART_RULES : 0;
  if (*workspace == NULL)
    resume (self, files, trace, warnings);
  else if (self->is_reload)
    carry_over (self, *workspace, self->work, trace);
  else
    show_workspace (self, *workspace, trace);

  if (*workspace == NULL && self->work != NULL && has_rules)
    make_way_for_rules (self, given);
  if (self->earlier == NULL && self->outcome != THR_RESUMED_NEW_RECORDING)
    self->earlier = thr_kept_work_read_earlier (self->kept);
}
