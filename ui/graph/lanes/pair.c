/* Makes, draws and finds the lanes of event pairs. */

#include "ui/graph/lanes/pair.h"

#include "core/base/error.h"
#include "ui/graph/lanes/slice-stack.h"
#include "ui/graph/track-lanes.h"

#include <glib/gi18n.h>

#define GROUP_KEY "group/pairs"
#define PADDING 4

typedef struct
{
  ThrLane lane;
  ThrPairs *pairs;
  ThrSliceStack stack;
} PairLane;

typedef struct
{
  ThrTrace *trace;
  ThrPairSpec *spec;
} Job;

static void
draw (const ThrLane *lane, const ThrFrame *frame, ThrBox box)
{
  box.y += PADDING;
  box.height -= PADDING;
  thr_slice_stack_draw (&((const PairLane *) lane)->stack, frame, box);
}

/* A slice is named by its value alone, and belongs to no one. */
static void
rename_hit (const ThrLane *lane, ThrHit *hit)
{
  g_autofree char *value = g_steal_pointer (&hit->title);
  const char *field = thr_pair_lane_get_pairs (lane)->spec->start.field;

  hit->title = field != NULL ? g_strdup_printf ("%s %s", field, value) : g_strdup (_ ("Event pair"));
  g_free (hit->subtitle);
  hit->subtitle = g_strdup (lane->title);
}

static void
probe_lane (const ThrLane *lane, const ThrProbe *probe, ThrHit *hit)
{
  thr_slice_stack_probe (&((const PairLane *) lane)->stack, probe, PADDING, probe->height - PADDING, hit);
  if (hit->title != NULL)
    rename_hit (lane, hit);
}

static gboolean
get_strip (const ThrLane *lane, int height, guint index, ThrStrip *strip)
{
  return thr_slice_stack_get_strip (&((const PairLane *) lane)->stack, PADDING, height - PADDING, index,
                                    strip);
}

static void
finalize (ThrLane *lane)
{
  thr_pairs_unref (((PairLane *) lane)->pairs);
}

static const ThrLaneClass lane_class = { .draw = draw,
                                         .probe = probe_lane,
                                         .get_strip = get_strip,
                                         .finalize = finalize };

ThrPairs *
thr_pair_lane_get_pairs (const ThrLane *lane)
{
  return ((const PairLane *) lane)->pairs;
}

static ThrLane *
lane_new (ThrPairs *pairs, char *key)
{
  PairLane *self =
      thr_lane_new (&lane_class, sizeof (PairLane), key, thr_pair_spec_format_events (pairs->spec));

  self->pairs = thr_pairs_ref (pairs);
  thr_slice_stack_add (&self->stack, pairs->track);
  self->lane.natural_height = thr_slice_stack_get_natural_height (&self->stack) + 2 * PADDING;
  self->lane.extra_height = thr_slice_stack_get_extra_height (&self->stack);
  self->lane.title_height = 25;
  return &self->lane;
}

static ThrLane *
show_pairs (ThrLaneModel *model, ThrPairs *pairs)
{
  g_autofree char *name = thr_pair_spec_format_key (pairs->spec);
  g_autofree char *key = thr_lane_make_key (NULL, "pairs", name, -1);
  ThrLane *lane = thr_lane_model_find (model, key);

  thr_lane_model_freeze (model);
  if (lane == NULL)
    lane = thr_lane_model_add (model, thr_track_lanes_get_user_group (model, GROUP_KEY, _ ("Event pairs")),
                               NULL, lane_new (pairs, g_steal_pointer (&key)));
  thr_lane_model_expose (model, lane);
  thr_lane_model_thaw (model);
  return lane;
}

static void
job_free (gpointer data)
{
  Job *job = data;

  thr_pair_spec_free (job->spec);
  thr_trace_unref (job->trace);
  g_free (job);
}

static void
make_pairs (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  GError *error = NULL;
  g_autoptr (ThrPairs) pairs = thr_pairs_new (job->trace, job->spec, cancellable, &error);

  if (pairs == NULL)
    g_task_return_error (task, error);
  else if (pairs->track == NULL)
    g_task_return_new_error (task, THR_ERROR, THR_ERROR_USAGE,
                             _ ("No start is followed by a matching end (starts: %'u, ends: %'u)"),
                             pairs->n_unmatched_starts, pairs->n_unmatched_ends);
  else
    g_task_return_pointer (task, g_steal_pointer (&pairs), (GDestroyNotify) thr_pairs_unref);
}

static void
on_pairs_made (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  GError *error = NULL;
  g_autoptr (ThrPairs) pairs = g_task_propagate_pointer (G_TASK (result), &error);

  if (pairs != NULL)
    g_task_return_pointer (task, show_pairs (g_task_get_source_object (task), pairs), NULL);
  else
    g_task_return_error (task, error);
}

void
thr_pair_lanes_add_async (ThrLaneModel *model,
                          ThrTrace *trace,
                          const ThrPairSpec *spec,
                          GCancellable *cancellable,
                          GAsyncReadyCallback callback,
                          gpointer data)
{
  g_autoptr (GTask) work =
      g_task_new (NULL, cancellable, on_pairs_made, g_task_new (model, cancellable, callback, data));
  Job job = { thr_trace_ref (trace), thr_pair_spec_copy (spec) };

  g_task_set_task_data (work, g_memdup2 (&job, sizeof job), job_free);
  g_task_run_in_thread (work, make_pairs);
}

ThrLane *
thr_pair_lanes_add_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

GPtrArray *
thr_pair_lanes_list (ThrLaneModel *model)
{
  const ThrLane *group = thr_lane_model_find (model, GROUP_KEY);
  GPtrArray *lanes = g_ptr_array_new ();

  for (guint i = 0; group != NULL && i < group->children->len; i++)
    if (((const ThrLane *) group->children->pdata[i])->shown)
      g_ptr_array_add (lanes, group->children->pdata[i]);
  return lanes;
}
