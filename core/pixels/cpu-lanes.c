/* Picks a run and looks for a tick in each column, and finds the events near a click. */

#include "core/pixels/cpu-lanes.h"

#include "core/base/order.h"
#include "core/filter/tick-index.h"

/* Idle runs rarely follow each other, so a hidden task is among the first few. */
#define MAX_RUNS_TO_TRY 8

/* In a wider column, it cannot be seen whether a run ends just on the edge. */
#define EXACT_BELOW_NS 1024

/* Walks a bitmap forwards, so that a long empty stretch is crossed once and not for each pixel. */
typedef struct
{
  const ThrBitmap *bitmap;
  guint32 next;
} Finder;

typedef struct
{
  const ThrTrace *trace;
  const ThrCpu *cpu;
  Finder drawn, unknown;
} Lane;

static Finder
finder_make (const ThrBitmap *bitmap)
{
  return (Finder){ bitmap, thr_bitmap_next (bitmap, 0) };
}

/* A set bit from @first to @last, preferring @last; @first never decreases between calls. */
static guint32
find_between (Finder *self, guint32 first, guint32 last)
{
  if (self->next > last)
    return THR_RUN_NONE;
  if (last < self->bitmap->n_bits && thr_bitmap_get (self->bitmap, last))
    return last;

  if (self->next < first)
    self->next = thr_bitmap_next (self->bitmap, first);
  return self->next <= last ? self->next : THR_RUN_NONE;
}

static ThrLanePixel
pick_run (Lane *self, guint32 first, guint32 last, gboolean is_in_graph)
{
  const ThrTaskId *tasks = self->cpu->runs.task;
  guint32 run = is_in_graph ? find_between (&self->drawn, first, last) : THR_RUN_NONE;

  if (run != THR_RUN_NONE)
    return (ThrLanePixel){ .run = run, .task = tasks[run], .bar = THR_BAR_TASK };

  run = find_between (&self->unknown, first, last);
  if (run != THR_RUN_NONE)
    return (ThrLanePixel){ .run = run,
                           .task = THR_TASK_NONE,
                           .bar = tasks[run] == THR_TASK_LOST ? THR_BAR_LOST : THR_BAR_UNKNOWN };

  for (guint32 back = 0; back <= MIN (last - first, MAX_RUNS_TO_TRY); back++)
    if (tasks[last - back] != self->cpu->idle_task)
      return (ThrLanePixel){ .run = last - back, .task = tasks[last - back], .bar = THR_BAR_FILTERED };

  return (ThrLanePixel){ .run = last, .task = self->cpu->idle_task, .bar = THR_BAR_IDLE };
}

static void
fill_bars (const ThrVisibility *visibility,
           const ThrPixelGrid *grid,
           ThrCpuId cpu,
           const gboolean *is_in_graph,
           ThrLanePixel *pixels)
{
  const ThrTrace *trace = visibility->trace;
  const ThrCpuRuns *runs = &trace->cpus[cpu].runs;
  Lane lane = { trace, &trace->cpus[cpu], finder_make (visibility->drawn_runs[cpu]),
                finder_make (runs->unknown) };
  g_autofree guint32 *n_started = g_new (guint32, grid->width + 1);

  thr_cpu_runs_count_before_each (runs, grid->entries, grid->width + 1, n_started);
  for (guint x = 0; x < grid->width; x++)
    {
      guint32 first = n_started[x] > 0 ? n_started[x] - 1 : 0;

      if (n_started[x + 1] == 0 || grid->times[x] > lane.cpu->source->end)
        {
          pixels[x] = (ThrLanePixel){ .run = THR_RUN_NONE, .task = THR_TASK_NONE, .bar = THR_BAR_NONE };
          continue;
        }

      if (first + 1 < n_started[x + 1] && grid->times[x + 1] - grid->times[x] < EXACT_BELOW_NS
          && trace->entries.time[runs->start[first + 1]] == grid->times[x])
        first++;
      pixels[x] = pick_run (&lane, first, n_started[x + 1] - 1, is_in_graph[x]);
    }
}

static void
add_cpu (guint64 *set, ThrCpuId cpu)
{
  set[cpu / 64] |= G_GUINT64_CONSTANT (1) << cpu % 64;
}

static gboolean
has_cpu (const guint64 *set, ThrCpuId cpu)
{
  return (set[cpu / 64] >> cpu % 64) & 1;
}

void
thr_cpu_lanes_fill (const ThrVisibility *visibility,
                    const ThrPixelGrid *grid,
                    const ThrCpuId *cpus,
                    guint n_cpus,
                    ThrLanePixel *pixels)
{
  g_autofree gboolean *is_in_graph = g_new0 (gboolean, grid->width);
  guint64 wanted[THR_MAX_CPU_WORDS] = { 0 };
  guint64 found[THR_MAX_CPU_WORDS];

  for (guint x = 0; x < grid->width; x++)
    is_in_graph[x] = thr_filter_get_time_bits (
                         visibility->filter, MIN (grid->times[x], grid->times[x + 1] - 1), grid->times[x + 1])
                     & THR_VISIBLE_GRAPH;

  for (guint i = 0; i < n_cpus; i++)
    {
      fill_bars (visibility, grid, cpus[i], is_in_graph, pixels + (gsize) i * grid->width);
      add_cpu (wanted, cpus[i]);
    }

  for (guint x = 0; x < grid->width; x++)
    {
      thr_tick_index_query (visibility->ticks, grid->entries[x], grid->entries[x + 1], wanted, found);
      for (guint i = 0; i < n_cpus; i++)
        pixels[(gsize) i * grid->width + x].has_tick = has_cpu (found, cpus[i]);
    }
}

typedef struct
{
  const ThrVisibility *visibility;
  ThrCpuId cpu;
  guint64 wanted[THR_MAX_CPU_WORDS];
} TickSearch;

static gboolean
has_tick (const TickSearch *self, ThrEntryId first, ThrEntryId end)
{
  guint64 found[THR_MAX_CPU_WORDS];

  thr_tick_index_query (self->visibility->ticks, first, end, self->wanted, found);
  return has_cpu (found, self->cpu);
}

static gboolean
is_before_first_tick (gconstpointer search, guint32 entry, gint64 first)
{
  return !has_tick (search, first, entry + 1);
}

static gboolean
is_up_to_last_tick (gconstpointer search, guint32 entry, gint64 end)
{
  return has_tick (search, entry, end);
}

/* The first, or with @backwards the last, entry in a range that has a tick on @cpu. */
static ThrEntryId
bisect_ticks (const ThrVisibility *visibility,
              ThrCpuId cpu,
              ThrEntryId first,
              ThrEntryId end,
              gboolean backwards)
{
  TickSearch search = { visibility, cpu };

  add_cpu (search.wanted, cpu);
  if (!has_tick (&search, first, end))
    return THR_ENTRY_NONE;
  return backwards ? thr_bisect (&search, first, end, end, is_up_to_last_tick) - 1
                   : thr_bisect (&search, first, end, first, is_before_first_tick);
}

ThrEntryId
thr_cpu_lanes_find_tick (const ThrVisibility *visibility, ThrCpuId cpu, ThrTime time)
{
  const ThrEntries *entries = &visibility->trace->entries;
  ThrEntryId split = thr_entries_find_time (entries, time);

  return thr_entries_pick_closer (entries, time, bisect_ticks (visibility, cpu, 0, split, TRUE),
                                  bisect_ticks (visibility, cpu, split, entries->length, FALSE));
}

static gboolean
is_listed_on (const ThrVisibility *visibility, ThrCpuId cpu, ThrEntryId entry)
{
  return (visibility->visible[entry] & THR_VISIBLE_TEXT)
         && thr_trace_get_entry_cpu (visibility->trace, entry) == cpu;
}

ThrEntryId
thr_cpu_lanes_find_listed (const ThrVisibility *visibility, ThrCpuId cpu, ThrTime time)
{
  const ThrEntries *entries = &visibility->trace->entries;
  ThrEntryId after = thr_entries_find_time (entries, time);
  ThrEntryId before = after - 1;

  if (visibility->trace->cpus[cpu].n_entries == 0 || !(visibility->cpu_bits[cpu] & THR_VISIBLE_TEXT))
    return THR_ENTRY_NONE;

  /* Outwards, always on the closer side, so the first match is the answer. */
  while (before != THR_ENTRY_NONE || after < entries->length)
    {
      ThrEntryId entry =
          thr_entries_pick_closer (entries, time, before, after < entries->length ? after : THR_ENTRY_NONE);

      if (is_listed_on (visibility, cpu, entry))
        return entry;

      if (entry == before)
        before = thr_bitmap_previous (visibility->listed, before);
      else
        after = thr_bitmap_next (visibility->listed, after + 1);
    }
  return THR_ENTRY_NONE;
}
