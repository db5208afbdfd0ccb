/* Finds the thread and the times of each kind of subject. */

#include "core/analysis/explain/subject.h"
#include "core/track/android-links.h"

ThrSubject
thr_subject_for_range (const ThrTrace *trace, ThrTaskId task, ThrTime from, ThrTime to)
{
  from = CLAMP (from, trace->start, trace->end);
  return (ThrSubject){ THR_SUBJECT_RANGE, task, from, CLAMP (to, from, trace->end) };
}

ThrSubject
thr_subject_for_wait (const ThrThreadStates *states, const ThrWait *wait)
{
  ThrTime end =
      wait->resumed != 0 ? wait->resumed : thr_thread_states_get (states, wait->task, wait->span).end;

  return (ThrSubject){ THR_SUBJECT_WAIT, wait->task, end - wait->duration, end, .span = wait->span };
}

/* timerlat logs a latency as it ends. The others log the longest noise at the end of a period. */
ThrSubject
thr_subject_for_sample (const ThrCounter *counter, guint32 sample)
{
  ThrTime to = thr_counter_get_time (counter, sample),
          from = to - thr_counter_get_value (counter, sample).as_signed;

  if (counter->kind == THR_COUNTER_LONGEST_NOISE)
    from = MIN (from, sample > 0 ? thr_counter_get_time (counter, sample - 1) : counter->trace->start);
  return (ThrSubject){
    THR_SUBJECT_SAMPLE, thr_trace_get_entry_task_id (counter->trace, thr_counter_get_entry (counter, sample)),
    MAX (from, 0),      to,
    .counter = counter, .sample = sample
  };
}

gboolean
thr_track_is_explainable (const ThrSliceTrack *track)
{
  return !track->class->is_flags && track->class != &thr_expected_frame_track
         && (track->owner.kind == THR_OWNER_THREAD || track->owner.kind == THR_OWNER_PROCESS);
}

static void
follow_android_links (ThrSubject *self, const ThrTracks *tracks)
{
  g_autoptr (GArray) flows = thr_tracks_list_flows (tracks, self->slice);
  ThrTime frame_end = self->to, last_end = self->from;

  for (guint i = 0; i < flows->len; i++)
    {
      const ThrFlow *flow = &g_array_index (flows, ThrFlow, i);

      if (thr_track_class_is_code (flow->to.track->class))
        self->task = flow->to.track->owner.task;
      else if (thr_track_class_is_code (flow->from.track->class)
               && thr_slice_ref_get (flow->from).end > last_end)
        {
          last_end = thr_slice_ref_get (flow->from).end;
          self->task = flow->from.track->owner.task;
          self->to = MIN (frame_end, last_end);
        }
    }
}

ThrSubject
thr_subject_for_slice (const ThrTracks *tracks, ThrSliceRef slice)
{
  ThrSlice facts = thr_slice_ref_get (slice);
  ThrSubject self = { THR_SUBJECT_SLICE, slice.track->owner.task, MAX (facts.start, 0), MAX (facts.end, 0),
                      slice };

  if (self.task == THR_TASK_NONE)
    self.task = thr_trace_get_entry_task_id (
        slice.track->trace, facts.end_entry != THR_ENTRY_NONE ? facts.end_entry : facts.start_entry);
  if (slice.track->class == &thr_actual_frame_track || thr_track_get_launched_package (slice.track) != NULL)
    follow_android_links (&self, tracks);
  return self;
}

ThrSubject
thr_subject_for_case (const ThrSliceCases *cases, guint index)
{
  const ThrSliceCase *found = &g_array_index (cases->worst, ThrSliceCase, index);
  const ThrTrace *trace = found->slice.track->trace;
  ThrSubject subject = thr_subject_for_slice (cases->ranking->query.tracks, found->slice);

  if (cases->are_late_starts)
    return thr_subject_for_range (
        trace, thr_trace_get_entry_task_id (trace, thr_slice_ref_get (found->slice).start_entry),
        subject.from - found->amount, subject.from);
  subject.median = thr_slice_ranking_get (cases->ranking, found->group)->durations.p50;
  return subject;
}

#define MAX_RANKED_SLICES 200000
#define N_NEIGHBOURS 10000

static gboolean
has_many_slices (const ThrTracks *tracks, const ThrTrackClass *class)
{
  guint64 count = 0;

  for (guint i = 0; i < tracks->slices->len; i++)
    if (((const ThrSliceTrack *) tracks->slices->pdata[i])->class == class)
      count += ((const ThrSliceTrack *) tracks->slices->pdata[i])->n_slices;
  return count > MAX_RANKED_SLICES;
}

gboolean
thr_subject_find_median (ThrSubject *self, ThrTracks *tracks, GCancellable *cancellable, GError **error)
{
  ThrSliceQuery query = { tracks, G_MININT64, G_MAXINT64, NULL, thr_track_is_explainable };
  g_autoptr (ThrSliceRanking) ranking = NULL;

  if (self->kind != THR_SUBJECT_SLICE || self->median != 0)
    return TRUE;

  query.name = thr_slice_ref_get (self->slice).name;
  if (has_many_slices (tracks, self->slice.track->class))
    {
      ThrSliceRef slice = self->slice;

      query.only_track = slice.track;
      query.from =
          thr_slice_track_get (slice.track, slice.depth, slice.index - MIN (slice.index, N_NEIGHBOURS)).start;
      query.to =
          thr_slice_track_get (
              slice.track, slice.depth,
              slice.index + MIN (slice.track->rows[slice.depth].length - 1 - slice.index, N_NEIGHBOURS))
              .end
          + 1;
    }

  ranking = thr_slice_ranking_new (&query, cancellable, error);
  for (guint i = 0; ranking != NULL && i < ranking->groups->len; i++)
    if (thr_slice_ranking_get (ranking, i)->class == self->slice.track->class)
      self->median = thr_slice_ranking_get (ranking, i)->durations.p50;
  return ranking != NULL;
}

ThrSubject
thr_subject_for_bar (const ThrTracks *tracks, ThrTaskId task, ThrTime from, ThrTime to)
{
  guint32 span = thr_thread_states_find (tracks->states, task, from);
  ThrWait wait;

  if (thr_wait_from_span (tracks->states, task, span, &wait))
    {
      ThrSubject subject = thr_subject_for_wait (tracks->states, &wait);

      if (subject.from == from && subject.to == to)
        return subject;
    }

  for (guint i = 0; i < tracks->slices->len; i++)
    {
      const ThrSliceTrack *track = tracks->slices->pdata[i];

      if (!thr_track_is_explainable (track)
          || (track->owner.task != task && track->owner.task != THR_TASK_NONE))
        continue;
      for (ThrSliceRef slice = { track }; slice.depth < track->n_rows; slice.depth++)
        {
          ThrSubject subject;

          slice.index = thr_slice_track_find (track, slice.depth, from + (to - from) / 2, 0);
          if (slice.index == THR_SLICE_NONE)
            continue;
          subject = thr_subject_for_slice (tracks, slice);
          if (subject.task == task && subject.from == from && subject.to == to)
            return subject;
        }
    }
  return thr_subject_for_range (tracks->trace, task, from, to);
}
