/* Counts or samples the entries of each column, and finds the events near a click. */

#include "core/pixels/ticks.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/parallel.h"
#include "core/filter/tick-index.h"

/* A crowded column is sampled in this many places, by this many entries in each. */
#define N_WINDOWS 4
#define WINDOW_SIZE 32
#define PREFETCH_COLUMNS 2

typedef struct
{
  const ThrTrace *trace;
  const ThrBitmap *entries;
  gboolean is_by_task;
  guint16 *lanes; /* by ThrTaskId or ThrStreamId: 1 more than the position among the ids, or 0 */
  gsize width;
} Census;

/* Adds @weight for each of the first @limit members from @first up to @end. */
static void
count_members (const Census *self,
               ThrEntryId first,
               ThrEntryId end,
               guint32 limit,
               float weight,
               ThrTicks *column)
{
  for (ThrEntryId entry = first; limit-- > 0 && (entry = thr_bitmap_next (self->entries, entry)) < end;
       entry++)
    {
      guint lane = self->lanes[self->is_by_task ? thr_trace_get_entry_task_id (self->trace, entry)
                                                : thr_trace_get_entry_stream (self->trace, entry)];

      if (lane > 0)
        column[(lane - 1) * self->width] =
            (ThrTicks){ column[(lane - 1) * self->width].count + weight, entry };
    }
}

static inline ThrEntryId
get_window_start (const ThrPixelGrid *grid, guint x, guint window)
{
  return grid->entries[x] + (grid->entries[x + 1] - grid->entries[x]) / N_WINDOWS * window;
}

/* In a large trace, each window is in memory that no cache holds. */
static void
prefetch_windows (const Census *self, const ThrPixelGrid *grid, guint x)
{
  const ThrEntries *entries = &self->trace->entries;

  for (guint window = 0; window < N_WINDOWS && x < grid->width; window++)
    {
      ThrEntryId entry = get_window_start (grid, x, window);

      __builtin_prefetch (&self->entries->words[entry / 64]);
      thr_entries_prefetch (entries, entry, WINDOW_SIZE, self->is_by_task);
    }
}

static guint16 *
map_lanes (const ThrTrace *trace, ThrRuleKind kind, const guint32 *ids, guint n_ids)
{
  g_autofree guint16 *by_id = g_new0 (guint16, thr_rule_kind_count_ids (kind, trace) + 1);
  guint16 *by_stream;

  for (guint i = 0; i < MIN (n_ids, G_MAXUINT16); i++)
    by_id[ids[i]] = i + 1;
  if (kind == THR_RULE_TASK)
    return g_steal_pointer (&by_id);

  by_stream = g_new (guint16, trace->n_streams + 1);
  for (guint i = 0; i < trace->n_streams; i++)
    by_stream[i] = by_id[trace->streams[i].cpu];
  return by_stream;
}

gboolean
thr_ticks_count (const ThrTrace *trace,
                 const ThrBitmap *entries,
                 const ThrPixelGrid *grid,
                 ThrRuleKind kind,
                 const guint32 *ids,
                 guint n_ids,
                 ThrTicks *columns)
{
  g_autofree guint16 *lanes = map_lanes (trace, kind, ids, n_ids);
  const Census census = { trace, entries, kind == THR_RULE_TASK, lanes, grid->width };
  guint32 rank = thr_bitmap_rank (entries, grid->entries[0]);
  gboolean is_exact = thr_ticks_can_be_counted (entries, grid);

  for (gsize i = 0; i < (gsize) n_ids * grid->width; i++)
    columns[i] = (ThrTicks){ 0, THR_ENTRY_NONE };

  for (guint x = 0; x < grid->width; x++)
    {
      ThrEntryId first = grid->entries[x], end = grid->entries[x + 1];
      guint32 count = thr_bitmap_rank (entries, end) - rank;

      if (!is_exact)
        prefetch_windows (&census, grid, x + PREFETCH_COLUMNS);
      if (is_exact || count <= N_WINDOWS * WINDOW_SIZE)
        count_members (&census, first, end, count, 1, columns + x);
      else
        for (guint window = 0; window < N_WINDOWS; window++)
          count_members (&census, get_window_start (grid, x, window), end, WINDOW_SIZE,
                         (float) count / (N_WINDOWS * WINDOW_SIZE), columns + x);
      rank += count;
    }
  return is_exact;
}

void
thr_ticks_count_all (const ThrBitmap *entries, const ThrPixelGrid *grid, ThrTicks *columns)
{
  guint32 rank = thr_bitmap_rank (entries, grid->entries[0]);

  for (guint x = 0; x < grid->width; x++)
    {
      guint32 count = thr_bitmap_rank (entries, grid->entries[x + 1]) - rank;

      columns[x] = (ThrTicks){ (float) count,
                               count > 0 ? thr_bitmap_next (entries, grid->entries[x]) : THR_ENTRY_NONE };
      rank += count;
    }
}

gboolean
thr_ticks_have_any (const ThrBitmap *entries, const ThrBitmap *others, const ThrPixelGrid *grid, guint x)
{
  ThrEntryId entry = grid->entries[x], end = grid->entries[x + 1];

  for (guint i = 0; i < WINDOW_SIZE && (entry = thr_bitmap_next (others, entry)) < end; i++)
    if (thr_bitmap_get (entries, entry))
      return TRUE;
    else
      entry = thr_bitmap_next (entries, entry);
  return FALSE;
}

typedef struct
{
  const ThrVisibility *visibility;
  ThrTypeId type;
  ThrBitmap *selected;
} Selection;

static void
select_piece (gsize piece, guint worker, gpointer data)
{
  const Selection *self = data;
  ThrEntryBlock block = thr_entries_get_block (&self->visibility->trace->entries, piece);
  guint8 is_wanted[THR_BLOCK_LENGTH];
  guint16 places[THR_BLOCK_LENGTH];

  for (guint code = 0; code < block.n_kinds; code++)
    is_wanted[code] = block.kinds[code].type == self->type;
  for (guint i = 0, n_places = thr_entry_block_select (&block, is_wanted, places); i < n_places; i++)
    if (thr_bitmap_get (self->visibility->ticked, block.first + places[i]))
      thr_bitmap_set (self->selected, block.first + places[i]);
}

ThrBitmap *
thr_ticks_select_type (const ThrVisibility *visibility,
                       ThrTypeId type,
                       GCancellable *cancellable,
                       GError **error)
{
  guint32 n_entries = visibility->trace->entries.length;
  g_autoptr (ThrBitmap) selected =
      thr_memory_check (n_entries / 8, error) ? thr_bitmap_new (n_entries) : NULL;

  if (selected == NULL
      || !thr_parallel_for (thr_entries_count_blocks (&visibility->trace->entries), select_piece,
                            &(Selection){ visibility, type, selected }, cancellable, error))
    return NULL;
  thr_bitmap_index (selected);
  return g_steal_pointer (&selected);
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

gboolean
thr_ticks_count_on_cpus (const ThrVisibility *visibility,
                         const ThrPixelGrid *grid,
                         const guint32 *cpus,
                         guint n_cpus,
                         ThrTicks *columns)
{
  guint64 wanted[THR_MAX_CPU_WORDS] = { 0 };
  guint64 found[THR_MAX_CPU_WORDS];

  if (thr_ticks_count (visibility->trace, visibility->ticked, grid, THR_RULE_CPU, cpus, n_cpus, columns))
    return TRUE;

  for (guint i = 0; i < n_cpus; i++)
    add_cpu (wanted, cpus[i]);
  for (guint x = 0; x < grid->width; x++)
    {
      thr_tick_index_query (visibility->ticks, grid->entries[x], grid->entries[x + 1], wanted, found);
      for (guint i = 0; i < n_cpus; i++)
        {
          ThrTicks *ticks = &columns[(gsize) i * grid->width + x];

          ticks->count = MAX (ticks->count, (float) has_cpu (found, cpus[i]));
        }
    }
  return FALSE;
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
thr_ticks_find_nearest (const ThrVisibility *visibility, ThrCpuId cpu, ThrTime time)
{
  const ThrEntries *entries = &visibility->trace->entries;
  ThrEntryId split = thr_entries_find_time (entries, time);

  return thr_entries_pick_closer (entries, time, bisect_ticks (visibility, cpu, 0, split, TRUE),
                                  bisect_ticks (visibility, cpu, split, entries->length, FALSE));
}

static gboolean
is_listed_on (const ThrVisibility *visibility, ThrCpuId cpu, ThrEntryId entry)
{
  return thr_bitmap_get (visibility->listed, entry)
         && thr_trace_get_entry_cpu (visibility->trace, entry) == cpu;
}

ThrEntryId
thr_ticks_find_listed (const ThrVisibility *visibility, ThrCpuId cpu, ThrTime time)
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
