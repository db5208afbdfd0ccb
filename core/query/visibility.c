/* Flags the entries and the runs in parallel, and indexes the result. */

#include "core/query/visibility.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/reader.h"
#include "core/query/rule-tables.h"
#include "core/query/tick-index.h"

#define ENTRIES_PER_PIECE THR_TICK_INDEX_ALIGNMENT

/* An entry's byte, and its share of the bitmaps and the tick index. */
#define BITS_PER_ENTRY 13

typedef struct
{
  ThrVisibility *visibility;
  const ThrRuleTables *tables;
  const guint8 *drawn_tasks; /* 1 or 0, by ThrTaskId + 2, so that THR_TASK_LOST is at 0 */
} Pass;

/* Gathers the lowest bit of each of eight bytes, with one multiplication. */
static inline guint64
pack_bytes (guint64 bytes)
{
  return ((bytes & G_GUINT64_CONSTANT (0x0101010101010101)) * G_GUINT64_CONSTANT (0x0102040810204080)) >> 56;
}

/* The flags are padded with zeros to a whole word of the bitmaps. */
static void
pack_flags (ThrVisibility *self, gsize first, gsize end)
{
  G_STATIC_ASSERT (THR_VISIBLE_TEXT == 1 && THR_VISIBLE_GRAPH == 2 && THR_VISIBLE_EVENT == 4);

  for (gsize entry = first; entry < end; entry += 64)
    {
      guint64 listed = 0;
      guint64 ticked = 0;

      for (guint bit = 0; bit < 64; bit += 8)
        {
          guint64 flags = thr_load_u64 (self->visible + entry + bit, FALSE);

          listed |= pack_bytes (flags) << bit;
          ticked |= pack_bytes ((flags >> 1) & (flags >> 2)) << bit;
        }
      self->listed->words[entry / 64] = listed;
      self->ticked->words[entry / 64] = ticked;
    }
}

static void
flag_entries (gsize piece, guint worker, gpointer data)
{
  const Pass *pass = data;
  ThrVisibility *self = pass->visibility;
  gsize first = piece * ENTRIES_PER_PIECE;
  gsize end = MIN (first + ENTRIES_PER_PIECE, self->trace->entries.length);

  thr_rule_tables_apply (pass->tables, first, end - first, self->visible + first);
  pack_flags (self, first, end);
  thr_tick_index_add (self->ticks, first, end);
}

static void
flag_runs (gsize cpu, guint worker, gpointer data)
{
  const Pass *pass = data;
  ThrVisibility *self = pass->visibility;
  const ThrCpuRuns *runs = &self->trace->cpus[cpu].runs;
  ThrBitmap *drawn = thr_bitmap_new (runs->length);

  for (gsize first = 0; first < runs->length && (self->cpu_bits[cpu] & THR_VISIBLE_GRAPH); first += 64)
    {
      guint64 word = 0;

      for (gsize run = MIN (first + 64, runs->length); run > first; run--)
        word = word << 1 | pass->drawn_tasks[(ThrTaskId) (runs->task[run - 1] + 2)];
      drawn->words[first / 64] = word;
    }

  thr_bitmap_index (drawn);
  self->drawn_runs[cpu] = drawn;
}

static guint8 *
find_drawn_tasks (const ThrVisibility *self)
{
  guint8 *drawn = g_new0 (guint8, self->trace->n_tasks + 2);

  G_STATIC_ASSERT ((ThrTaskId) (THR_TASK_LOST + 2) == 0);
  for (ThrTaskId task = 0; task < self->trace->n_tasks; task++)
    drawn[task + 2] =
        (self->task_bits[task] & THR_VISIBLE_GRAPH) && !thr_task_is_idle (&self->trace->tasks[task]);
  return drawn;
}

static void
find_graph_range (ThrVisibility *self)
{
  g_autoptr (GArray) ranges = thr_filter_list_time_ranges (self->filter, THR_VISIBLE_GRAPH);

  self->graph_from = g_array_index (ranges, ThrTimeRange, 0).from;
  self->graph_to = g_array_index (ranges, ThrTimeRange, ranges->len - 1).to;
}

static gboolean
run_passes (ThrVisibility *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrRuleTables) tables = thr_rule_tables_new (self->filter, self->trace, cancellable, error);
  g_autofree guint8 *drawn_tasks = find_drawn_tasks (self);
  Pass pass = { self, tables, drawn_tasks };

  if (tables == NULL
      || !thr_parallel_for (thr_count_pieces (self->trace->entries.length, ENTRIES_PER_PIECE), flag_entries,
                            &pass, cancellable, error)
      || !thr_parallel_for (self->trace->n_cpus, flag_runs, &pass, cancellable, error))
    return FALSE;

  thr_bitmap_index (self->listed);
  thr_bitmap_index (self->ticked);
  thr_tick_index_finish (self->ticks);
  return TRUE;
}

ThrVisibility *
thr_visibility_new (ThrTrace *trace, ThrFilter *filter, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrVisibility) self = NULL;

  if (!thr_memory_check ((guint64) trace->entries.length * BITS_PER_ENTRY / 8, error))
    return NULL;

  self = g_atomic_rc_box_new0 (ThrVisibility);
  self->trace = thr_trace_ref (trace);
  self->filter = filter != NULL ? thr_filter_ref (filter) : thr_filter_new (NULL, 0);
  self->listed = thr_bitmap_new (trace->entries.length);
  self->ticked = thr_bitmap_new (trace->entries.length);
  self->task_bits = thr_filter_create_table (self->filter, THR_RULE_TASK, trace);
  self->cpu_bits = thr_filter_create_table (self->filter, THR_RULE_CPU, trace);
  self->ticks = thr_tick_index_new (trace, self->ticked);
  self->drawn_runs = g_new0 (ThrBitmap *, trace->n_cpus);
  find_graph_range (self);

  if (!thr_region_reserve (&self->memory, (gsize) trace->entries.length + 64, error))
    return NULL;
  self->visible = self->memory.data;

  return run_passes (self, cancellable, error) ? g_steal_pointer (&self) : NULL;
}

ThrVisibility *
thr_visibility_ref (ThrVisibility *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
visibility_clear (gpointer data)
{
  ThrVisibility *self = data;

  for (guint cpu = 0; cpu < self->trace->n_cpus; cpu++)
    g_clear_pointer (&self->drawn_runs[cpu], thr_bitmap_free);
  g_free (self->drawn_runs);
  thr_tick_index_free (self->ticks);
  g_free (self->cpu_bits);
  g_free (self->task_bits);
  thr_bitmap_free (self->ticked);
  thr_bitmap_free (self->listed);
  thr_region_clear (&self->memory);
  thr_filter_unref (self->filter);
  thr_trace_unref (self->trace);
}

void
thr_visibility_unref (ThrVisibility *self)
{
  g_atomic_rc_box_release_full (self, visibility_clear);
}

ThrEntryId
thr_visibility_find_nearest_listed (const ThrVisibility *self, ThrEntryId entry)
{
  const ThrEntries *entries = &self->trace->entries;

  G_STATIC_ASSERT (THR_BITMAP_NONE == THR_ENTRY_NONE);
  if (entry >= entries->length)
    return thr_bitmap_previous (self->listed, entry);

  return thr_entries_pick_closer (entries, entries->time[entry], thr_bitmap_previous (self->listed, entry),
                                  thr_bitmap_next (self->listed, entry));
}
