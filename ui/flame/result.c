/* Builds a flame graph's tree, functions and matches on a worker. */

#include "ui/flame/result.h"

#include "ui/widget-task.h"

static void
clear (gpointer data)
{
  ThrFlameResult *self = data;

  g_clear_error (&self->search_fault);
  g_clear_pointer (&self->matches, thr_flame_matches_unref);
  g_clear_pointer (&self->tree, thr_call_tree_unref);
  g_clear_pointer (&self->functions, g_array_unref);
  g_clear_pointer (&self->profile, thr_flame_profile_unref);

  g_free ((char *) self->request.search);
  g_ptr_array_unref (self->request.sources);
  g_clear_pointer (&self->request.tracks, thr_tracks_unref);
  thr_visibility_unref (self->request.visibility);
}

ThrFlameResult *
thr_flame_result_ref (ThrFlameResult *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
thr_flame_result_unref (ThrFlameResult *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

static gboolean
has_same_stacks (const ThrFlameRequest *a, const ThrFlameRequest *b)
{
  return g_str_equal (a->source->name, b->source->name)
         && (a->source->kind == THR_FLAME_FOLDED
             || (a->visibility == b->visibility && a->from == b->from && a->to == b->to));
}

gboolean
thr_flame_result_answers (const ThrFlameResult *self, const ThrFlameRequest *request)
{
  return has_same_stacks (&self->request, request) && self->request.is_reversed == request->is_reversed
         && g_str_equal (self->request.search, request->search);
}

static gboolean
add_profile (ThrFlameResult *self, GCancellable *cancellable, GError **error)
{
  const ThrFlameRequest *request = &self->request;
  ThrFlameQuery query = { request->source, request->tracks, request->visibility, request->from, request->to };

  self->profile = thr_flame_profile_new (&query, cancellable, error);
  if (self->profile != NULL)
    self->functions = thr_flame_list_functions (self->profile->tree);
  return self->profile != NULL;
}

static gboolean
add_tree (ThrFlameResult *self, GCancellable *cancellable, GError **error)
{
  self->tree = self->request.is_reversed ? thr_call_tree_reverse (self->profile->tree, cancellable, error)
                                         : thr_call_tree_ref (self->profile->tree);
  return self->tree != NULL;
}

static void
complete (GTask *task, gpointer owner, gpointer data, GCancellable *cancellable)
{
  ThrFlameResult *self = data;
  GError *error = NULL;

  if ((self->profile == NULL && !add_profile (self, cancellable, &error))
      || (self->tree == NULL && !add_tree (self, cancellable, &error)))
    {
      g_task_return_error (task, error);
      return;
    }

  if (self->request.search[0] != '\0')
    self->matches =
        thr_flame_matches_new (self->profile->tree, self->request.search, cancellable, &self->search_fault);
  g_task_return_pointer (task, thr_flame_result_ref (self), (GDestroyNotify) thr_flame_result_unref);
}

void
thr_flame_result_new_async (const ThrFlameRequest *request,
                            ThrFlameResult *previous,
                            GObject *owner,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback)
{
  g_autoptr (GTask) task = thr_widget_task_new (owner, cancellable, callback);
  ThrFlameResult *self = g_atomic_rc_box_new0 (ThrFlameResult);

  self->request = *request;
  self->request.search = g_strdup (request->search);
  g_ptr_array_ref (request->sources);
  thr_visibility_ref (request->visibility);
  if (request->tracks != NULL)
    thr_tracks_ref (request->tracks);

  if (previous != NULL && has_same_stacks (&previous->request, request))
    {
      self->profile = thr_flame_profile_ref (previous->profile);
      self->functions = g_array_ref (previous->functions);
      if (previous->request.is_reversed == request->is_reversed)
        self->tree = thr_call_tree_ref (previous->tree);
    }

  g_task_set_task_data (task, self, (GDestroyNotify) thr_flame_result_unref);
  g_task_run_in_thread (task, complete);
}

ThrFlameResult *
thr_flame_result_new_finish (GAsyncResult *task, GError **error)
{
  return g_task_propagate_pointer (G_TASK (task), error);
}
