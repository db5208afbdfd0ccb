/* Turns a trace and its tracks into lanes, and chooses which to show at first. */

#include "ui/graph/track-lanes.h"

#include "core/track/android-links.h"
#include "ui/graph/lanes/lanes.h"

#include <glib/gi18n.h>

/* A newly opened trace shows apps that started in it, processes with frames or markers, then the busiest. */
#define MAX_SHOWN_PROCESSES 16
#define MAX_EXPANDED_PROCESSES 4
#define MAX_SHOWN_THREADS 16 /* of one process */
#define MAX_EXPANDED_COUNTERS 12

#define MAX_PINNED_LAUNCHES 2

/* Interest is a count of entries, with these bits above it. */
#define FOREMOST_INTEREST (G_GUINT64_CONSTANT (1) << 50) /* a started app, or a main thread */
#define FRAME_INTEREST (G_GUINT64_CONSTANT (1) << 49)
#define MARKER_INTEREST (G_GUINT64_CONSTANT (1) << 48)
#define SLICE_INTEREST (G_GUINT64_CONSTANT (1) << 33)

typedef struct
{
  ThrLane *lane;
  guint64 interest;
} Ranked;

/* A process, or the threads of one file whose process is not known. */
typedef struct
{
  Ranked group;
  GPtrArray *tracks; /* the lanes of its frames, its async slices, then its counters */
  GArray *threads;   /* Ranked */
} Process;

struct _ThrTrackLanes
{
  ThrLaneModel *model;
  ThrTracks *tracks;
  GPtrArray *processes; /* Process */
  GHashTable *by_owner; /* the same, by ThrProcess or else ThrSource */

  /* First each task gets a lane; then the processes are ranked and go into a model of their own. */
  ThrLane **thread_lanes;
  ThrLaneModel *made;
  guint n_processes_done;

  ThrLane *launches[MAX_PINNED_LAUNCHES];
  guint n_launches;
};

static ThrLane *
new_group (const ThrTrace *trace, const ThrSource *source, const char *name, char *title)
{
  ThrLane *group = thr_lane_new_group (thr_lane_make_key (source, "group", name, -1), title);

  group->subtitle = thr_lane_name_source (trace, source);
  return group;
}

ThrLane **
thr_track_lanes_add_cpus (ThrLaneModel *model, const ThrTrace *trace)
{
  ThrLane **lanes = g_new0 (ThrLane *, trace->n_cpus);
  ThrLane *group = NULL;

  thr_lane_model_freeze (model);
  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      const ThrSource *source = trace->cpus[cpu].source;

      if (!thr_cpu_is_real (&trace->cpus[cpu]))
        continue;
      if (group == NULL || source != trace->cpus[cpu - 1].source)
        group =
            thr_lane_model_add (model, NULL, NULL, new_group (trace, source, "cpus", g_strdup (_ ("CPUs"))));
      lanes[cpu] = thr_lane_model_add (model, group, NULL, thr_cpu_lane_new (trace, cpu));
      group->capacity++;
      thr_lane_model_set_shown (model, lanes[cpu], TRUE);
    }
  thr_lane_model_thaw (model);
  return lanes;
}

static void
process_free (gpointer data)
{
  Process *process = data;

  g_ptr_array_unref (process->tracks);
  g_array_unref (process->threads);
  g_free (process);
}

static ThrLane *
new_process_group (const ThrTrace *trace, const ThrProcess *process)
{
  const char *name = process->name != NULL ? process->name : "<...>";
  ThrLane *group = thr_lane_new_group (thr_lane_make_key (process->source, "process", name, process->pid),
                                       g_strdup (process->name != NULL ? name : _ ("Process")));
  g_autofree char *file = thr_lane_name_source (trace, process->source);
  GString *subtitle = g_string_new (NULL);

  g_string_append_printf (subtitle, "%d", process->pid);
  if (process->label != NULL)
    g_string_append_printf (subtitle, " · %s", process->label);
  if (file != NULL)
    g_string_append_printf (subtitle, " · %s", file);
  group->subtitle = g_string_free (subtitle, FALSE);
  group->process = process;
  return group;
}

static Process *
get_process (ThrTrackLanes *self, const ThrProcess *facts, const ThrSource *source)
{
  const ThrTrace *trace = self->tracks->trace;
  gconstpointer owner = facts != NULL ? (gconstpointer) facts : source;
  Process *process = g_hash_table_lookup (self->by_owner, owner);

  if (process != NULL)
    return process;

  process = g_new0 (Process, 1);
  process->group.lane =
      facts != NULL ? new_process_group (trace, facts)
                    : new_group (trace, source, "threads",
                                 g_strdup (trace->processes->len > 0 ? _ ("Other threads") : _ ("Threads")));
  process->group.lane->activity = thr_tracks_find_process_activity (self->tracks, source, facts);
  process->tracks = g_ptr_array_new ();
  process->threads = g_array_new (FALSE, FALSE, sizeof (Ranked));
  g_hash_table_insert (self->by_owner, (gpointer) owner, process);
  g_ptr_array_add (self->processes, process);
  return process;
}

static void
add_process_track (ThrTrackLanes *self, const ThrOwner *owner, ThrLane *lane, gboolean from_markers)
{
  Process *process = get_process (self, owner->process, owner->source);

  g_ptr_array_add (process->tracks, lane);
  if (from_markers)
    process->group.interest |= MARKER_INTEREST | SLICE_INTEREST;
}

/* Returns whether @track is one of the first few starts of an app, which then comes first. */
static gboolean
note_launch (ThrTrackLanes *self, const ThrSliceTrack *track)
{
  const GPtrArray *processes = self->tracks->trace->processes;
  const char *package = thr_track_get_launched_package (track);

  if (self->n_launches == MAX_PINNED_LAUNCHES || package == NULL)
    return FALSE;

  self->n_launches++;
  for (guint i = 0; i < processes->len; i++)
    {
      const ThrProcess *process = processes->pdata[i];

      if (thr_process_is_of_package (process, package))
        get_process (self, process, process->source)->group.interest |= FOREMOST_INTEREST;
    }
  return TRUE;
}

static void
add_async_slices (ThrTrackLanes *self, const ThrSliceTrack *track)
{
  ThrLane *lane = thr_slices_lane_new (track);

  add_process_track (self, &track->owner, lane, TRUE);
  if (track->class == &thr_actual_frame_track)
    get_process (self, track->owner.process, track->owner.source)->group.interest |= FRAME_INTEREST;
  if (note_launch (self, track))
    self->launches[self->n_launches - 1] = lane;
}

/* As is a thread that a file only names, or one that stands for its process. */
static gboolean
is_blank (const ThrTracks *tracks, ThrTaskId task)
{
  return tracks->trace->tasks[task].n_entries == 0 && tracks->states->threads[task].length == 0;
}

static ThrLane *
add_thread (ThrTrackLanes *self, ThrTaskId task)
{
  const ThrTask *facts = &self->tracks->trace->tasks[task];
  Ranked thread = { thr_thread_lane_new (self->tracks, task), facts->n_entries };
  Process *process;

  if (thr_task_is_idle (facts) && !thr_thread_lane_has_slices (thread.lane))
    {
      thr_lane_free (thread.lane);
      return NULL;
    }

  process = get_process (self, facts->process, facts->source);
  if (thr_thread_lane_has_slices (thread.lane))
    thread.interest |= thr_thread_lane_has_markers (thread.lane) ? MARKER_INTEREST : SLICE_INTEREST;
  if (facts->process != NULL && facts->process->main_thread == task && !is_blank (self->tracks, task))
    thread.interest |= FOREMOST_INTEREST;
  process->group.interest += facts->n_entries;
  process->group.interest |= thread.interest & (MARKER_INTEREST | SLICE_INTEREST);
  g_array_append_val (process->threads, thread);
  return thread.lane;
}

static int
compare_interest (gconstpointer a, gconstpointer b)
{
  guint64 first = ((const Ranked *) a)->interest, second = ((const Ranked *) b)->interest;

  return (first < second) - (first > second);
}

static int
compare_processes (gconstpointer a, gconstpointer b)
{
  return compare_interest (&(*(Process *const *) a)->group, &(*(Process *const *) b)->group);
}

/* A counter that was only polled, or never changed, says little at first sight, and nor do a thread's. */
static gboolean
is_telling (const ThrLane *lane)
{
  const ThrCounter *counter = thr_lane_get_counter (lane);

  return counter == NULL
         || (!counter->polled && counter->owner.kind != THR_OWNER_THREAD
             && counter->range.min != counter->range.max);
}

static gboolean
has_frames (const ThrLane *lane)
{
  const ThrSliceTrack *track = thr_lane_get_slice_track (lane);

  return track != NULL
         && (track->class == &thr_expected_frame_track || track->class == &thr_actual_frame_track);
}

static void
add_process (ThrTrackLanes *self, Process *process, guint rank)
{
  ThrLaneModel *model = self->made;
  ThrLane *group = thr_lane_model_add (model, NULL, NULL, process->group.lane);
  gboolean is_shown = rank < MAX_SHOWN_PROCESSES;
  guint n_shown_tracks = 0, next_track = 0;

  thr_lane_model_set_collapsed (model, group, is_shown && rank >= MAX_EXPANDED_PROCESSES);
  for (; next_track < process->tracks->len && has_frames (process->tracks->pdata[next_track]); next_track++)
    thr_lane_model_set_shown (
        model, thr_lane_model_add (model, group, NULL, process->tracks->pdata[next_track]), is_shown);

  g_array_sort (process->threads, compare_interest);
  for (guint i = 0; i < process->threads->len; i++)
    {
      ThrLane *lane =
          thr_lane_model_add (model, group, NULL, g_array_index (process->threads, Ranked, i).lane);

      thr_lane_model_set_shown (model, lane,
                                is_shown && i < MAX_SHOWN_THREADS && !is_blank (self->tracks, lane->task));
    }

  for (; next_track < process->tracks->len; next_track++)
    {
      ThrLane *lane = thr_lane_model_add (model, group, NULL, process->tracks->pdata[next_track]);

      thr_lane_model_set_shown (model, lane,
                                is_shown && is_telling (lane) && n_shown_tracks++ < MAX_EXPANDED_COUNTERS);
    }
}

static ThrLane *
get_owner_group (ThrTrackLanes *self, const ThrOwner *owner)
{
  static const char *const names[] = {
    [THR_OWNER_CPU] = "other cpus",  [THR_OWNER_DEVICES] = "devices", [THR_OWNER_CLOCKS] = "clocks",
    [THR_OWNER_THERMAL] = "thermal", [THR_OWNER_SYSTEM] = "system",
  };
  const ThrTrace *trace = self->tracks->trace;
  g_autofree char *key = thr_lane_make_key (owner->source, "group", names[owner->kind], -1);
  ThrLane *group = thr_lane_model_find (self->model, key);
  char *title;

  if (group != NULL)
    return group;

  title = owner->kind == THR_OWNER_CPU ? g_strdup (_ ("Other CPUs")) : thr_owner_format (owner, trace);
  return thr_lane_model_add (self->model, NULL, NULL,
                             new_group (trace, owner->source, names[owner->kind], title));
}

/* "CPU 0–3, 6" */
static char *
name_cpus (const ThrTrace *trace, const GArray *cpus)
{
  g_autoptr (GString) numbers = g_string_new (NULL);

  for (guint first = 0, last = 0; first < cpus->len; first = ++last)
    {
      const ThrCpuId *ids = (gconstpointer) cpus->data;

      while (last + 1 < cpus->len && trace->cpus[ids[last + 1]].number == trace->cpus[ids[last]].number + 1)
        last++;
      g_string_append_printf (numbers, "%s%u", first > 0 ? ", " : "", trace->cpus[ids[first]].number);
      if (last > first)
        g_string_append_printf (numbers, "–%u", trace->cpus[ids[last]].number);
    }
  /* Translators: a narrow name for the frequency of some CPUs. %s is their numbers, such as "0–3". */
  return g_strdup_printf (_ ("Frequency %s"), numbers->str);
}

/* The lane of a frequency also stands for those of its twins, and follows the last of their CPUs. */
static void
share_frequency_lane (ThrTrackLanes *self, ThrLane *shared, ThrLane *twin, ThrCpuId cpu)
{
  thr_lane_add_cpu (shared, cpu);
  g_free (shared->title);
  shared->title = name_cpus (self->tracks->trace, shared->of_cpus);
  thr_lane_model_move (self->model, shared, twin);
}

static void
add_counters (ThrTrackLanes *self, ThrLane *const *cpu_lanes)
{
  const ThrTrace *trace = self->tracks->trace;
  g_autofree ThrLane **last_of_cpu = g_memdup2 (cpu_lanes, trace->n_cpus * sizeof (ThrLane *));
  g_autoptr (GHashTable) frequency_lanes = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->tracks->counters->len; i++)
    {
      const ThrCounter *counter = self->tracks->counters->pdata[i];
      const ThrOwner *owner = &counter->owner;
      ThrLane *lane = thr_counter_lane_new (counter);

      if (owner->kind >= THR_OWNER_PROCESS)
        add_process_track (self, owner, lane, !counter->polled && owner->kind == THR_OWNER_PROCESS);
      else if (owner->kind == THR_OWNER_CPU && owner->cpu != NULL)
        {
          ThrLane **last = &last_of_cpu[owner->cpu - trace->cpus];

          *last = thr_lane_model_add (self->model, (*last)->parent, *last, lane);
          thr_lane_model_set_shown (self->model, lane,
                                    (counter->kind == THR_COUNTER_CPU_FREQUENCY && counter->twin == NULL)
                                        || counter->kind == THR_COUNTER_TIMERLAT_THREAD
                                        || counter->kind == THR_COUNTER_LONGEST_NOISE);
          g_hash_table_insert (frequency_lanes, (gpointer) counter, lane);
          if (counter->twin != NULL)
            share_frequency_lane (self, g_hash_table_lookup (frequency_lanes, counter->twin), lane,
                                  owner->cpu - trace->cpus);
        }
      else
        {
          ThrLane *group = get_owner_group (self, owner);

          thr_lane_model_set_shown (self->model, thr_lane_model_add (self->model, group, NULL, lane),
                                    counter->kind != THR_COUNTER_ENERGY);
          thr_lane_model_set_collapsed (self->model, group, group->children->len > MAX_EXPANDED_COUNTERS);
        }
    }
}

ThrTrackLanes *
thr_track_lanes_new (ThrLaneModel *model, ThrTracks *tracks, ThrLane *const *cpu_lanes)
{
  const ThrTrace *trace = tracks->trace;
  ThrTrackLanes *self = g_new0 (ThrTrackLanes, 1);

  self->model = model;
  self->tracks = thr_tracks_ref (tracks);
  self->made = thr_lane_model_new ();
  self->processes = g_ptr_array_new_with_free_func (process_free);
  self->by_owner = g_hash_table_new (NULL, NULL);
  self->thread_lanes = g_new (ThrLane *, trace->n_tasks + 1);

  thr_lane_model_freeze (model);
  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    if (cpu_lanes[cpu] != NULL)
      {
        thr_cpu_lane_set_tracks (cpu_lanes[cpu], tracks);
        cpu_lanes[cpu]->parent->activity = thr_tracks_find_source_activity (tracks, trace->cpus[cpu].source);
      }
  for (guint i = 0; i < tracks->slices->len; i++)
    {
      const ThrSliceTrack *track = tracks->slices->pdata[i];

      if (track->class->placement != THR_IN_OWN_LANE || track->owner.cpu != NULL)
        continue;
      if (track->owner.kind >= THR_OWNER_PROCESS)
        add_async_slices (self, track);
      else
        thr_lane_model_set_shown (model,
                                  thr_lane_model_add (model, get_owner_group (self, &track->owner), NULL,
                                                      thr_slices_lane_new (track)),
                                  TRUE);
    }
  add_counters (self, cpu_lanes);

  for (guint i = 0; i < tracks->slices->len; i++)
    {
      const ThrSliceTrack *track = tracks->slices->pdata[i];

      if (track->owner.kind == THR_OWNER_CPU && track->owner.cpu != NULL
          && track->class->placement != THR_IN_CPU_LANE)
        {
          ThrLane *cpu_lane = cpu_lanes[track->owner.cpu - trace->cpus];
          ThrLane *lane = thr_lane_model_add (model, cpu_lane->parent, cpu_lane, thr_slices_lane_new (track));

          thr_lane_model_set_shown (model, lane, TRUE);
        }
    }
  thr_lane_model_thaw (model);
  return self;
}

gboolean
thr_track_lanes_make (ThrTrackLanes *self, GCancellable *cancellable, GError **error)
{
  for (ThrTaskId task = 0; task < self->tracks->trace->n_tasks && !g_cancellable_is_cancelled (cancellable);
       task++)
    self->thread_lanes[task] = add_thread (self, task);
  g_ptr_array_sort (self->processes, compare_processes);

  thr_lane_model_freeze (self->made);
  for (; self->n_processes_done < self->processes->len && !g_cancellable_is_cancelled (cancellable);
       self->n_processes_done++)
    add_process (self, self->processes->pdata[self->n_processes_done], self->n_processes_done);
  thr_lane_model_thaw (self->made);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

ThrLane **
thr_track_lanes_finish (ThrTrackLanes *self)
{
  thr_lane_model_absorb (self->model, self->made);
  for (guint i = 0; i < self->n_launches; i++)
    thr_lane_model_set_pinned (self->model, self->launches[i], TRUE);
  return g_steal_pointer (&self->thread_lanes);
}

void
thr_track_lanes_free (ThrTrackLanes *self)
{
  for (guint i = self->n_processes_done; i < self->processes->len; i++)
    {
      Process *process = self->processes->pdata[i];

      thr_lane_free (process->group.lane);
      for (guint j = 0; j < process->tracks->len; j++)
        thr_lane_free (process->tracks->pdata[j]);
      for (guint j = 0; j < process->threads->len; j++)
        thr_lane_free (g_array_index (process->threads, Ranked, j).lane);
    }

  g_ptr_array_unref (self->processes);
  g_hash_table_unref (self->by_owner);
  g_free (self->thread_lanes);
  g_object_unref (self->made);
  thr_tracks_unref (self->tracks);
  g_free (self);
}

ThrLane *
thr_track_lanes_get_user_group (ThrLaneModel *model, const char *key, const char *title)
{
  GPtrArray *lanes = thr_lane_model_get_lanes (model);
  ThrLane *group = thr_lane_model_find (model, key);
  ThrLane *after = NULL;

  if (group != NULL)
    return group;

  for (guint i = 0; i < lanes->len; i++)
    {
      ThrLane *lane = lanes->pdata[i];

      if (lane->capacity > 0)
        after = lane;
    }
  return thr_lane_model_add (model, NULL, after, thr_lane_new_group (g_strdup (key), g_strdup (title)));
}
