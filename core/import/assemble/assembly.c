/* Owns the parts of a load, and runs its last steps in order. */

#include "core/import/assemble/assembly.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/parallel.h"
#include "core/import/assemble/builder-private.h"
#include "core/import/assemble/stream-writer-private.h"
#include "core/import/assemble/task-table.h"

#include <glib/gi18n.h>

/* Drains all streams into the trace's entries, in time order.
 *
 * It works in rounds, so that no event is held twice. All streams produce a few
 * thousand rows in parallel; the rows up to the time that every stream has reached
 * are then interleaved, also in parallel. Rows that arrive too late for their round are merged in at the end.
 */

/* Writes sorted runs of rows into the entry columns, in time order.
 *
 * A heap costs a mispredicted branch for each level, and grows with the CPUs. This
 * takes all rows of a short stretch of time, few enough to stay in the cache, and
 * orders them by radix. That is stable, so the order of runs settles equal times. */

typedef struct
{
  const ThrStreamRow *rows;
  gsize n_rows;
  ThrStreamId stream;
} ThrRowRun;

/* Scratch space for one thread. */
typedef struct _ThrInterleaver ThrInterleaver;

/* The task columns hold pids until the tasks are known. */
static inline void
row_store (const ThrStreamRow *row, ThrStreamId stream, const ThrEntries *entries, gsize entry)
{
  entries->time[entry] = row->time;
  thr_entries_set_locator (entries, entry, row->locator);
  entries->task[entry] = (ThrTaskId) row->pid;
  entries->subject[entry] = (ThrTaskId) row->subject_pid;
  entries->type[entry] = row->type;
  entries->stream[entry] = stream;
  entries->detail[entry] = row->detail;
}

#define INDEX_BITS 13
#define MAX_STRETCH_ROWS (1u << INDEX_BITS)
#define MAX_DIGIT_BITS 11
#define MAX_DIGITS 4
#define MAX_STRETCH_BITS (MAX_DIGITS * MAX_DIGIT_BITS)

/* In rows: finding a turn costs about as much as sorting this many, and half a row for each run. */
#define TURN_COST 3
#define MAX_CREDIT 4096
#define TRIAL_SHARE_DIVISOR 64

struct _ThrInterleaver
{
  /* What taking turns has saved lately. Sorting takes over when it is used up, and then
   * grants a little for another trial. */
  gssize credit;

  /* A stretch is 1 << stretch_bits ns long; that follows the density of events. */
  guint stretch_bits;

  /* A key is the time since the start of the stretch, above the row's index in these. */
  guint64 keys[2][MAX_STRETCH_ROWS];
  const ThrStreamRow *rows[MAX_STRETCH_ROWS];
  ThrStreamId streams[MAX_STRETCH_ROWS];
  guint16 counts[1u << MAX_DIGIT_BITS];

  guint n_runs;
  gsize *n_in_stretch; /* for each run */
  ThrRowRun runs[];    /* what is left of those that have any rows left */
};

static ThrInterleaver *
interleaver_new (guint max_runs)
{
  ThrInterleaver *self = g_malloc (sizeof *self + max_runs * sizeof *self->runs);

  self->credit = 0;
  self->stretch_bits = 2 * MAX_DIGIT_BITS;
  self->n_in_stretch = g_new (gsize, max_runs);
  return self;
}

static void
interleaver_free (ThrInterleaver *self)
{
  g_free (self->n_in_stretch);
  g_free (self);
}

/* How many of the sorted @rows are earlier than @time. */
static gsize
rows_count_before (const ThrStreamRow *rows, gsize n_rows, ThrTime time)
{
  gsize low = 0;

  if (n_rows == 0 || rows[0].time >= time)
    return 0;

  while (n_rows > 1)
    {
      gsize half = n_rows / 2;

      low += rows[low + half].time < time ? half : 0;
      n_rows -= half;
    }
  return low + 1;
}

/* The same, but quicker where the answer is small: with many runs, each has few rows in a stretch. */
static gsize
count_leading_rows (const ThrStreamRow *rows, gsize n_rows, ThrTime time)
{
  gsize known = 0;
  gsize step = 16;

  for (; known + step < n_rows && rows[known + step - 1].time < time; step *= 2)
    known += step;
  return known + rows_count_before (rows + known, MIN (step, n_rows - known), time);
}

/* Shortens the stretch from @start until its rows fit, or it is one instant. Returns their number. */
static gsize
measure_stretch (ThrInterleaver *self, ThrTime start)
{
  for (;; self->stretch_bits--)
    {
      ThrTime end = start + ((ThrTime) 1 << self->stretch_bits);
      gsize limit = self->stretch_bits > 0 ? MAX_STRETCH_ROWS + 1 : G_MAXSIZE;
      gsize total = 0;

      for (guint i = 0; i < self->n_runs; i++)
        {
          self->n_in_stretch[i] =
              count_leading_rows (self->runs[i].rows, MIN (self->runs[i].n_rows, limit), end);
          total += self->n_in_stretch[i];
        }

      if (total <= MAX_STRETCH_ROWS || self->stretch_bits == 0)
        return total;
    }
}

static void
sort_by_digit (ThrInterleaver *self, const guint64 *from, guint64 *to, guint n_keys, guint shift, guint bits)
{
  guint mask = (1u << bits) - 1;
  guint total = 0;

  memset (self->counts, 0, sizeof *self->counts << bits);
  for (guint i = 0; i < n_keys; i++)
    self->counts[(from[i] >> shift) & mask]++;

  for (guint digit = 0; digit <= mask; digit++)
    {
      guint count = self->counts[digit];

      self->counts[digit] = total;
      total += count;
    }

  for (guint i = 0; i < n_keys; i++)
    to[self->counts[(from[i] >> shift) & mask]++] = from[i];
}

static void
write_sorted (ThrInterleaver *self, ThrTime start, const ThrEntries *entries, gsize first)
{
  const ThrEntries columns = *entries; /* a copy that the stores cannot alias */
  guint n_digits = (self->stretch_bits + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS;
  guint digit_bits = (self->stretch_bits + n_digits - 1) / n_digits;
  guint n_keys = 0;

  for (guint i = 0; i < self->n_runs; i++)
    {
      const ThrRowRun run = self->runs[i];

      for (const ThrStreamRow *row = run.rows, *end = row + self->n_in_stretch[i]; row < end; row++, n_keys++)
        {
          self->keys[0][n_keys] = (guint64) (row->time - start) << INDEX_BITS | n_keys;
          self->rows[n_keys] = row;
          self->streams[n_keys] = run.stream;
        }
    }

  for (guint digit = 0; digit < n_digits; digit++)
    sort_by_digit (self, self->keys[digit % 2], self->keys[(digit + 1) % 2], n_keys,
                   INDEX_BITS + digit * digit_bits, digit_bits);

  for (guint i = 0; i < n_keys; i++)
    {
      guint index = self->keys[n_digits % 2][i] % MAX_STRETCH_ROWS;

      row_store (self->rows[index], self->streams[index], &columns, first + i);
    }
}

static void
write_run_after_run (const ThrInterleaver *self, const ThrEntries *entries, gsize entry)
{
  const ThrEntries columns = *entries;

  for (guint i = 0; i < self->n_runs; i++)
    {
      const ThrRowRun run = self->runs[i];

      for (const ThrStreamRow *row = run.rows, *end = row + self->n_in_stretch[i]; row < end; row++)
        row_store (row, run.stream, &columns, entry++);
    }
}

/* While one CPU at a time logs many events, copying them in turns beats sorting. Makes the
 * stretch the rows of one run from @start up to the next row of any other, and returns their number. */
static gsize
measure_turn (ThrInterleaver *self, ThrTime start)
{
  ThrTime next = G_MAXINT64;
  guint first = self->n_runs;
  gsize length = 0;

  for (guint i = 0; i < self->n_runs; i++)
    {
      self->n_in_stretch[i] = 0;
      if (first == self->n_runs && self->runs[i].rows->time == start)
        first = i;
      else
        next = MIN (next, self->runs[i].rows->time);
    }

  while (length < MIN (self->runs[first].n_rows, MAX_STRETCH_ROWS)
         && self->runs[first].rows[length].time < next)
    length++;

  /* The first row goes first even in a tie, as its run does. */
  return self->n_in_stretch[first] = MAX (length, 1);
}

/* Drops the stretch's rows, and the runs that this empties. Returns the earliest time left. */
static ThrTime
advance (ThrInterleaver *self)
{
  ThrTime earliest = G_MAXINT64;
  guint n_left = 0;

  for (guint i = 0; i < self->n_runs; i++)
    {
      ThrRowRun run = self->runs[i];

      if (run.n_rows == self->n_in_stretch[i])
        continue;

      run.rows += self->n_in_stretch[i];
      run.n_rows -= self->n_in_stretch[i];
      earliest = MIN (earliest, run.rows->time);
      self->runs[n_left++] = run;
    }

  self->n_runs = n_left;
  return earliest;
}

static gsize
write_turn (ThrInterleaver *self, ThrTime start, const ThrEntries *entries, gsize entry)
{
  gsize n_rows = measure_turn (self, start);

  write_run_after_run (self, entries, entry);
  self->credit = MIN (self->credit + (gssize) n_rows - (gssize) (TURN_COST + self->n_runs / 2), MAX_CREDIT);
  return n_rows;
}

static gsize
write_stretch (ThrInterleaver *self, ThrTime start, const ThrEntries *entries, gsize entry)
{
  gsize n_rows = measure_stretch (self, start);

  if (self->stretch_bits == 0)
    write_run_after_run (self, entries, entry);
  else
    write_sorted (self, start, entries, entry);

  if (n_rows < MAX_STRETCH_ROWS / 3 && self->stretch_bits < MAX_STRETCH_BITS)
    self->stretch_bits++;
  self->credit = n_rows / TRIAL_SHARE_DIVISOR;
  return n_rows;
}

/* Writes the rows of @runs from time @from up to @to. They land where they would if
 * all rows were written from entry @first on, so threads can take a stretch each. */
static void
interleaver_write (ThrInterleaver *self,
                   const ThrRowRun *runs,
                   guint n_runs,
                   ThrTime from,
                   ThrTime to,
                   const ThrEntries *entries,
                   ThrEntryId first)
{
  gsize entry = first;

  self->n_runs = n_runs;
  for (guint i = 0; i < n_runs; i++)
    {
      self->runs[i] = runs[i];
      self->runs[i].n_rows = rows_count_before (runs[i].rows, runs[i].n_rows, to);
      self->n_in_stretch[i] = rows_count_before (runs[i].rows, self->runs[i].n_rows, from);
      entry += self->n_in_stretch[i];
    }

  for (ThrTime start = advance (self); self->n_runs > 0; start = advance (self))
    entry += self->credit > 0 ? write_turn (self, start, entries, entry)
                              : write_stretch (self, start, entries, entry);
}

#define ROWS_PER_ROUND ((gsize) 256 << 10)
#define MIN_ROWS_PER_STREAM 1024
#define TOUCH_STEP ((gsize) 1 << 20)
#define ROWS_PER_PIECE ((gsize) 32 << 10)

/* With its share of the CPU runs and of two sets of visibility flags. */
#define BYTES_PER_ENTRY 36
#define ENTRIES_PER_MEMORY_CHECK ((gsize) 1 << 20)

typedef struct
{
  ThrAssembly *assembly;
  ThrEntries *entries;
  gsize quota;       /* of rows for each stream */
  ThrTime merged_to; /* all entries so far are earlier than this */
  GArray *late_rows; /* those that turned up with an earlier time than that */
  gsize next_memory_check;
  gsize n_rows_ahead; /* that the columns have room for, and the next round is likely to bring */

  /* This round's. */
  ThrRowRun *runs;
  guint n_runs;
  const ThrRowRun *longest_run;
  gsize n_pieces;

  ThrInterleaver **interleavers; /* for each worker */
} Merge;

static ThrStreamWriter *
get_writer (const ThrAssembly *assembly, gsize stream)
{
  return g_ptr_array_index (assembly->writers, stream);
}

/* Threads that write neighbouring entries would fault on the same huge page, and each would
 * clear 2 MiB for it. So each column's new pages are first touched by one thread,
 * while the others decode. */
static void
touch_column (const Merge *self, gsize column)
{
  const ThrEntries *entries = self->entries;
  gsize item_size = thr_entry_item_sizes[column];
  volatile guint8 *bytes = entries->memory[column].data;
  gsize start = entries->length * item_size;

  /* Locators that have been small so far are likely to stay so. */
  if (bytes == (guint8 *) entries->locator_high
      && (start == 0 || entries->locator_high[entries->length - 1] == 0))
    return;

  for (gsize end = start + self->n_rows_ahead * item_size; end > start; end -= MIN (end, TOUCH_STEP))
    bytes[end - 1] = 0;
}

static void
fill_stream (const Merge *self, gsize stream)
{
  ThrStreamWriter *writer = get_writer (self->assembly, stream);
  gsize n_waiting = writer->n_rows - writer->first_row;
  gsize n_wanted = n_waiting < self->quota / 2 ? self->quota : 0;

  /* A stream that holds the others back must move on, however much it has waiting. */
  if (writer->last_time <= self->merged_to)
    n_wanted = MAX (self->quota, 2 * n_waiting);
  thr_stream_writer_fill (writer, n_wanted);
}

static void
prepare_round (gsize piece, guint worker, gpointer data)
{
  if (piece < THR_N_ENTRY_COLUMNS)
    touch_column (data, piece);
  else
    fill_stream (data, piece - THR_N_ENTRY_COLUMNS);
}

/* Sets @horizon to the time before which no stream has more to come. */
static gboolean
fill_streams (Merge *self, ThrTime *horizon, GError **error)
{
  if (!thr_parallel_for (THR_N_ENTRY_COLUMNS + self->assembly->writers->len, prepare_round, self,
                         self->assembly->cancellable, error))
    return FALSE;

  *horizon = G_MAXINT64;
  for (guint i = 0; i < self->assembly->writers->len; i++)
    {
      ThrStreamWriter *writer = get_writer (self->assembly, i);

      if (writer->produce != NULL)
        *horizon = MIN (*horizon, MAX (writer->last_time, self->merged_to));
    }
  return TRUE;
}

static ThrRowRun
take_rows_before (ThrStreamWriter *writer, ThrTime time)
{
  ThrRowRun run = { .stream = writer->id };

  if (writer->first_row < writer->n_rows)
    {
      run.rows = (const ThrStreamRow *) writer->rows.data + writer->first_row;
      run.n_rows = rows_count_before (run.rows, writer->n_rows - writer->first_row, time);
      writer->first_row += run.n_rows;
    }
  return run;
}

static void
keep_late_rows (Merge *self, ThrRowRun late)
{
  if (late.n_rows == 0
      || !thr_assembly_claim_memory (self->assembly, 2 * late.n_rows * sizeof (ThrStreamRow)))
    return;

  for (gsize row = 0; row < late.n_rows; row++)
    {
      g_array_append_val (self->late_rows, late.rows[row]);
      g_array_index (self->late_rows, ThrStreamRow, self->late_rows->len - 1).stream = late.stream;
    }
}

/* Returns how many rows the runs have. */
static gsize
take_runs (Merge *self, ThrTime horizon)
{
  gsize total = 0;

  self->n_runs = 0;
  self->longest_run = self->runs;
  for (guint i = 0; i < self->assembly->writers->len; i++)
    {
      ThrRowRun late = take_rows_before (get_writer (self->assembly, i), self->merged_to);
      ThrRowRun run = take_rows_before (get_writer (self->assembly, i), horizon);

      keep_late_rows (self, late);

      self->assembly->trace->streams[i].n_entries += late.n_rows + run.n_rows;
      if (run.n_rows == 0)
        continue;

      self->runs[self->n_runs++] = run;
      if (run.n_rows > self->longest_run->n_rows)
        self->longest_run = &self->runs[self->n_runs - 1];
      total += run.n_rows;
    }
  return total;
}

/* Pieces are cut where the longest run divides evenly. */
static ThrTime
get_piece_start (const Merge *self, gsize piece)
{
  if (piece == 0 || piece == self->n_pieces)
    return piece == 0 ? 0 : G_MAXINT64;
  return self->longest_run->rows[(guint64) self->longest_run->n_rows * piece / self->n_pieces].time;
}

static void
interleave_piece (gsize piece, guint worker, gpointer data)
{
  const Merge *self = data;

  if (self->interleavers[worker] == NULL)
    self->interleavers[worker] = interleaver_new (self->assembly->writers->len);

  interleaver_write (self->interleavers[worker], self->runs, self->n_runs, get_piece_start (self, piece),
                     get_piece_start (self, piece + 1), self->entries, self->entries->length);
}

/* Judges from the share of the input read so far how many entries are to come, so that
 * a trace that cannot fit is refused at once, and not after filling the memory. */
static gboolean
check_memory (Merge *self, gsize n_new, GError **error)
{
  const ThrAssembly *assembly = self->assembly;
  guint64 bytes_read = atomic_load (&assembly->bytes_read);
  gsize length = self->entries->length + n_new;
  double n_to_come = n_new;

  if (length < self->next_memory_check)
    return TRUE;

  self->next_memory_check = length + ENTRIES_PER_MEMORY_CHECK;
  if (assembly->to <= THR_TIME_MAX || assembly->from > 0)
    n_to_come += ENTRIES_PER_MEMORY_CHECK;
  else if (bytes_read > 0 && bytes_read < assembly->bytes_total)
    n_to_come += (double) length * (assembly->bytes_total - bytes_read) / bytes_read;
  return thr_memory_check (MIN (n_to_come, THR_MAX_ENTRIES) * BYTES_PER_ENTRY, error);
}

static gboolean
make_room (Merge *self, gsize n_new, GError **error)
{
  g_autofree char *start = NULL;
  g_autoptr (GError) cause = NULL;

  if (check_memory (self, n_new, &cause)
      && thr_entries_reserve (self->entries, (guint64) self->entries->length + n_new, &cause))
    return TRUE;

  if (self->entries->length == 0)
    g_propagate_error (error, g_steal_pointer (&cause));
  else
    {
      start = thr_time_format (self->assembly->trace->time_unit, self->entries->time[0]);
      /* Translators: why a trace does not fit in memory, and a time in seconds. */
      g_set_error (error, cause->domain, cause->code, _ ("%s (its first event is at %s)"), cause->message,
                   start);
    }
  thr_builder_name_file_in_error (get_writer (self->assembly, 0)->builder, error);
  return FALSE;
}

static gboolean
merge_round (Merge *self, GError **error)
{
  ThrTime horizon;
  gsize n_rows;

  if (!fill_streams (self, &horizon, error))
    return FALSE;

  n_rows = take_runs (self, horizon);
  self->merged_to = horizon;
  if (n_rows == 0)
    return TRUE;

  self->n_rows_ahead = horizon == G_MAXINT64 ? 0 : MIN (2 * n_rows, ROWS_PER_ROUND);
  self->n_pieces = n_rows / ROWS_PER_PIECE + 1;
  if (!make_room (self, n_rows + self->n_rows_ahead, error)
      || !thr_parallel_for (self->n_pieces, interleave_piece, self, self->assembly->cancellable, error))
    return FALSE;

  self->entries->length += n_rows;
  return TRUE;
}

static int
compare_late_rows (gconstpointer a, gconstpointer b)
{
  const ThrStreamRow *left = a;
  const ThrStreamRow *right = b;

  return left->time != right->time ? THR_COMPARE (left->time, right->time)
                                   : THR_COMPARE (left->stream, right->stream);
}

static ThrStreamRow
load_row (const ThrEntries *entries, gsize entry)
{
  return (ThrStreamRow){
    .time = entries->time[entry],
    .locator = thr_entries_get_locator (entries, entry),
    .pid = (gint32) entries->task[entry],
    .subject_pid = (gint32) entries->subject[entry],
    .type = entries->type[entry],
    .stream = entries->stream[entry],
    .detail = entries->detail[entry],
  };
}

/* Only a damaged file or a clock that steps back gives these. They are merged in from the end. */
static gboolean
insert_late_rows (Merge *self, GError **error)
{
  gsize n_late = self->late_rows->len;
  gsize n_unmoved = self->entries->length;

  if (n_late == 0)
    return TRUE;
  if (!make_room (self, n_late, error))
    return FALSE;

  g_array_sort (self->late_rows, compare_late_rows);
  self->entries->length += n_late;
  while (n_late > 0)
    {
      ThrStreamRow row = g_array_index (self->late_rows, ThrStreamRow, n_late - 1);
      ThrStreamRow merged = n_unmoved > 0 ? load_row (self->entries, n_unmoved - 1) : row;

      if (compare_late_rows (&merged, &row) > 0)
        {
          row = merged;
          n_unmoved--;
        }
      else
        n_late--;
      row_store (&row, row.stream, self->entries, n_unmoved + n_late);
    }
  return TRUE;
}

static gboolean
merge_streams (ThrAssembly *assembly, GError **error)
{
  guint n_streams = assembly->writers->len;
  guint n_workers = thr_parallel_count_workers ();
  g_autoptr (GArray) late_rows = g_array_new (FALSE, FALSE, sizeof (ThrStreamRow));
  g_autofree ThrRowRun *runs = g_new0 (ThrRowRun, n_streams + 1);
  g_autofree ThrInterleaver **interleavers = g_new0 (ThrInterleaver *, n_workers);
  Merge self = {
    .assembly = assembly,
    .entries = &assembly->trace->entries,
    .quota = MAX (ROWS_PER_ROUND * MAX (n_workers / 2, 1) / MAX (n_streams, 1), MIN_ROWS_PER_STREAM),
    .late_rows = late_rows,
    .next_memory_check = ENTRIES_PER_MEMORY_CHECK,
    .runs = runs,
    .interleavers = interleavers,
  };
  gboolean merged = thr_entries_reserve (self.entries, 0, error);

  while (merged && self.merged_to != G_MAXINT64)
    merged = merge_round (&self, error);

  for (guint i = 0; i < n_workers; i++)
    g_clear_pointer (&interleavers[i], interleaver_free);
  return merged && insert_late_rows (&self, error);
}

/* Describes the stream writers in the trace's tables. */

static int
compare_by_cpu (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE ((*(ThrStreamWriter *const *) a)->cpu_number,
                      (*(ThrStreamWriter *const *) b)->cpu_number);
}

static void
list_cpus_of_source (ThrAssembly *assembly, const ThrSource *source)
{
  ThrTrace *trace = assembly->trace;
  guint first_cpu = trace->n_cpus;

  for (guint i = 0; i < trace->n_streams; i++)
    {
      guint32 number = get_writer (assembly, i)->cpu_number;

      if (trace->streams[i].source != source)
        continue;
      if (trace->n_cpus == first_cpu || trace->cpus[trace->n_cpus - 1].number != number)
        trace->cpus[trace->n_cpus++] = (ThrCpu){ .source = source, .number = number };
      trace->streams[i].cpu = trace->n_cpus - 1;
    }
}

static void
list_buffers_of_source (ThrAssembly *assembly, const ThrSource *source)
{
  ThrTrace *trace = assembly->trace;
  g_autoptr (ThrStringPool) names = thr_string_pool_new ();
  guint first_buffer = trace->n_buffers;

  for (guint i = 0; i < trace->n_streams; i++)
    if (trace->streams[i].source == source)
      {
        const char *name = get_writer (assembly, i)->buffer_name;

        trace->streams[i].buffer = first_buffer + thr_string_pool_intern (names, thr_text_from_string (name));
        trace->buffers[trace->streams[i].buffer] = (ThrBuffer){ .source = source, .name = name };
      }
  trace->n_buffers += thr_string_pool_count (names);
}

/* Before merging: numbers the streams, and lists the CPUs and buffers. */
static void
stream_table_create (ThrAssembly *assembly)
{
  ThrTrace *trace = assembly->trace;

  /* The order of streams is the order of entries at equal times. */
  g_ptr_array_sort (assembly->writers, compare_by_cpu);

  trace->n_streams = assembly->writers->len;
  trace->streams = g_new0 (ThrStream, trace->n_streams);
  trace->cpus = g_new0 (ThrCpu, trace->n_streams);
  trace->buffers = g_new0 (ThrBuffer, trace->n_streams);
  for (guint i = 0; i < trace->n_streams; i++)
    {
      ThrStreamWriter *writer = get_writer (assembly, i);

      writer->id = i;
      trace->streams[i].source = writer->builder->source;
      trace->streams[i].index_in_source = writer->index_in_source;
    }

  for (guint i = 0; i < trace->sources->len; i++)
    {
      list_cpus_of_source (assembly, g_ptr_array_index (trace->sources, i));
      list_buffers_of_source (assembly, g_ptr_array_index (trace->sources, i));
    }
}

static void
add_gaps (ThrAssembly *assembly, const ThrStreamWriter *writer)
{
  ThrTrace *trace = assembly->trace;
  ThrTime end = MAX (writer->builder->source->end, trace->start);

  for (guint i = 0; i < writer->gaps->len; i++)
    {
      ThrGap gap = g_array_index (writer->gaps, ThrGap, i);

      if (gap.start >= assembly->to || (gap.end >= 0 && gap.end < assembly->from))
        continue;

      gap.stream = writer->id;
      gap.start = CLAMP (gap.start, trace->start, end);
      gap.end = gap.end < 0 ? end : CLAMP (gap.end, trace->start, end);
      g_array_append_val (trace->gaps, gap);
    }
}

static int
compare_gaps (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const ThrGap *) a)->end, ((const ThrGap *) b)->end);
}

static void
warn_about_gaps (const ThrTrace *trace, ThrBuilder *builder)
{
  g_autofree char *time = NULL;
  unsigned long long n_lost = 0;
  guint n_gaps = 0;
  guint n_uncounted = 0;
  guint cpu = 0;

  for (guint i = 0; i < trace->gaps->len; i++)
    {
      const ThrGap *gap = &g_array_index (trace->gaps, ThrGap, i);

      if (trace->streams[gap->stream].source != builder->source)
        continue;

      if (n_gaps++ == 0)
        {
          time = thr_time_format (trace->time_unit, gap->start);
          cpu = trace->cpus[trace->streams[gap->stream].cpu].number;
        }
      n_lost += MIN (gap->n_lost, G_MAXINT64 - n_lost);
      n_uncounted += gap->n_lost == 0;
    }

  if (n_gaps > 0 && n_lost == 0)
    thr_builder_warn (
        builder,
        /* Translators: here and in the next messages, %s is a time in seconds. */

        ngettext ("An unknown number of events was lost in %u gap, on CPU %u after %s",
                  "An unknown number of events was lost in %u gaps, the first on CPU %u after %s", n_gaps),
        n_gaps, cpu, time);
  else if (n_uncounted > 0)
    thr_builder_warn (builder,
                      ngettext ("At least %llu event was lost, first on CPU %u after %s (gaps: %u)",
                                "At least %llu events were lost, first on CPU %u after %s (gaps: %u)",
                                n_lost),
                      n_lost, cpu, time, n_gaps);
  else if (n_gaps == 1)
    thr_builder_warn (builder,
                      ngettext ("%llu event was lost in 1 gap, on CPU %u after %s",
                                "%llu events were lost in 1 gap, on CPU %u after %s", n_lost),
                      n_lost, cpu, time);
  else if (n_gaps > 1)
    thr_builder_warn (builder,
                      ngettext ("%llu event was lost, first on CPU %u after %s (gaps: %u)",
                                "%llu events were lost, first on CPU %u after %s (gaps: %u)", n_lost),
                      n_lost, cpu, time, n_gaps);
}

static void
warn_about_times (const ThrAssembly *assembly, ThrBuilder *builder)
{
  unsigned long count = 0;

  for (guint i = 0; i < assembly->writers->len; i++)
    if (get_writer (assembly, i)->builder == builder)
      count += get_writer (assembly, i)->n_times_out_of_range;

  if (count > 0)
    thr_builder_warn (
        builder,
        ngettext ("%lu event has a time below zero or above 146 years, and is shown at that limit",
                  "%lu events have times below zero or above 146 years, and are shown at that limit", count),
        count);
}

/* After merging, once the trace's time range is known: adds counts and gaps, and warns about losses. */
static void
stream_table_complete (ThrAssembly *assembly)
{
  ThrTrace *trace = assembly->trace;

  for (guint i = 0; i < trace->n_streams; i++)
    {
      ThrStream *stream = &trace->streams[i];

      stream->has_switches = get_writer (assembly, i)->has_switches;
      trace->cpus[stream->cpu].n_entries += stream->n_entries;
      trace->buffers[stream->buffer].has_switches |= stream->has_switches;
      trace->buffers[stream->buffer].n_entries += stream->n_entries;
      add_gaps (assembly, get_writer (assembly, i));
    }
  g_array_sort (trace->gaps, compare_gaps);

  for (guint i = 0; i < assembly->builders->len; i++)
    {
      warn_about_gaps (trace, g_ptr_array_index (assembly->builders, i));
      warn_about_times (assembly, g_ptr_array_index (assembly->builders, i));
    }
}

static void
pass_on_cancellation (GCancellable *cancellable, gpointer own)
{
  g_cancellable_cancel (own);
}

ThrAssembly *
thr_assembly_new (ThrTime from, ThrTime to, ThrProgress *progress, GCancellable *cancellable)
{
  ThrAssembly *self = g_new0 (ThrAssembly, 1);

  self->trace = thr_trace_new ();
  self->from = from;
  self->to = to;
  self->progress = progress;
  g_mutex_init (&self->lock);
  self->builders = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_builder_free);
  self->writers = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_stream_writer_free);
  self->facts = g_array_new (FALSE, FALSE, sizeof (ThrTaskFact));
  self->end_calls = g_array_new (FALSE, FALSE, sizeof (ThrEndCall));

  self->cancellable = g_cancellable_new ();
  self->caller_cancellable = cancellable;
  if (cancellable != NULL)
    self->cancel_handler =
        g_cancellable_connect (cancellable, G_CALLBACK (pass_on_cancellation), self->cancellable, NULL);
  return self;
}

static void
end_importing (ThrAssembly *self)
{
  for (guint i = 0; i < self->writers->len; i++)
    thr_stream_writer_stop_producer (g_ptr_array_index (self->writers, i));

  for (guint i = 0; i < self->end_calls->len; i++)
    {
      ThrEndCall call = g_array_index (self->end_calls, ThrEndCall, i);

      call.func (call.data);
    }
  g_array_set_size (self->end_calls, 0);
}

void
thr_assembly_free (ThrAssembly *self)
{
  end_importing (self);
  g_ptr_array_unref (self->writers);
  g_ptr_array_unref (self->builders);
  g_array_unref (self->facts);
  g_array_unref (self->end_calls);
  g_mutex_clear (&self->lock);
  g_cancellable_disconnect (self->caller_cancellable, self->cancel_handler);
  g_object_unref (self->cancellable);
  g_clear_error (&self->stop_cause);
  thr_trace_unref (self->trace);
  g_free (self);
}

ThrBuilder *
thr_assembly_add_builder (ThrAssembly *self, ThrInput *input, ThrTime time_offset)
{
  ThrBuilder *builder = thr_builder_new (self, input, time_offset);

  g_ptr_array_add (self->builders, builder);
  self->bytes_total += thr_input_get_size (input);
  return builder;
}

void
thr_assembly_explain_stop (ThrAssembly *self, GError **error)
{
  if (self->stop_cause == NULL)
    return;

  g_clear_error (error);
  g_propagate_error (error, g_error_copy (self->stop_cause));
}

static int
compare_samples (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const ThrSample *) a)->time, ((const ThrSample *) b)->time);
}

static void
extend_range (ThrTrace *trace, const ThrSource *source, ThrTime first, ThrTime last)
{
  ThrSource *own = g_ptr_array_index (trace->sources, source->index);

  own->end = MAX (own->end, last);
  trace->end = MAX (trace->end, last);
  trace->start = MIN (trace->start, first);
}

static void
sort_samples_and_set_ranges (ThrAssembly *self)
{
  ThrTrace *trace = self->trace;

  trace->start = THR_TIME_MAX;
  for (guint i = 0; i < trace->n_streams; i++)
    if (trace->streams[i].n_entries > 0)
      extend_range (trace, trace->streams[i].source, trace->entries.time[0],
                    ((ThrStreamWriter *) g_ptr_array_index (self->writers, i))->latest_row_time);

  for (guint i = 0; i < trace->series->len; i++)
    {
      const ThrSeries *series = g_ptr_array_index (trace->series, i);

      g_array_sort (series->samples, compare_samples);
      extend_range (trace, series->source, g_array_index (series->samples, ThrSample, 0).time,
                    g_array_index (series->samples, ThrSample, series->samples->len - 1).time);
    }
  trace->start = MIN (trace->start, trace->end);
}

static void
note_scheduler_events (ThrAssembly *self)
{
  ThrTrace *trace = self->trace;

  for (guint id = 0; id < trace->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);
      ThrSource *source = g_ptr_array_index (trace->sources, type->source->index);
      ThrRole role = type->n_entries > 0 ? type->role : THR_ROLE_NONE;

      source->scheduler.has_switches |= role == THR_ROLE_SWITCH;
      source->scheduler.has_wakes |= role == THR_ROLE_WAKING || role == THR_ROLE_WAKEUP;
      source->scheduler.has_wakings |= role == THR_ROLE_WAKING;
    }

  for (guint i = 0; i < trace->n_streams; i++)
    {
      const ThrStreamWriter *writer = g_ptr_array_index (self->writers, i);
      ThrSchedulerEvents *events = &writer->builder->source->scheduler;

      if (trace->buffers[trace->streams[i].buffer].has_switches)
        events->end = MAX (events->end, writer->latest_row_time);
    }
}

/* A CPU that falls silent just before the end may only have been read no further. */
static void
allow_for_uneven_ends (ThrAssembly *self)
{
  const ThrTrace *trace = self->trace;
  g_autofree ThrTime *cpu_ends = g_new0 (ThrTime, trace->n_cpus);
  g_autofree ThrTime *earliest = g_new0 (ThrTime, trace->sources->len);

  for (guint i = 0; i < trace->n_streams; i++)
    {
      const ThrStream *stream = &trace->streams[i];
      const ThrStreamWriter *writer = g_ptr_array_index (self->writers, i);

      earliest[stream->source->index] = stream->source->scheduler.end - stream->source->end_spread;
      if (stream->has_switches)
        cpu_ends[stream->cpu] = MAX (cpu_ends[stream->cpu], writer->latest_row_time);
    }

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      ThrSource *source = g_ptr_array_index (trace->sources, trace->cpus[cpu].source->index);

      if (cpu_ends[cpu] > 0)
        source->scheduler.end = CLAMP (cpu_ends[cpu], earliest[source->index], source->scheduler.end);
    }
}

/* Gives the trace its unit, and warns of files that do not share a clock. */
static void
compare_clocks (ThrAssembly *self)
{
  const ThrSource *first = NULL;

  for (guint i = 0; i < self->builders->len; i++)
    {
      ThrBuilder *builder = g_ptr_array_index (self->builders, i);
      const ThrSource *source = builder->source;

      if (source->counts_ticks)
        self->trace->time_unit = THR_UNIT_TICKS;

      if (first == NULL || source->input == first->input)
        first = source;
      else if (source->counts_ticks != first->counts_ticks)
        thr_builder_warn (
            builder,
            _ ("Of this file and %s, one counts nanoseconds and the other ticks, so they are out of step and times have no unit"),
            thr_input_get_path (first->input));
      else if (source->clock != NULL && first->clock != NULL && !g_str_equal (source->clock, first->clock))
        thr_builder_warn (builder,
                          _ ("It has the “%s” clock and %s has “%s”, so their events may be out of step"),
                          source->clock, thr_input_get_path (first->input), first->clock);
      else if (first->clock == NULL)
        first = source;
    }
}

ThrTrace *
thr_assembly_finish (ThrAssembly *self, GError **error)
{
  compare_clocks (self);
  stream_table_create (self);
  if (!merge_streams (self, error))
    return NULL;

  end_importing (self);
  for (guint i = 0; i < self->writers->len; i++)
    {
      ThrStreamWriter *writer = g_ptr_array_index (self->writers, i);

      thr_region_clear (&writer->rows);
      thr_sightings_finish (&writer->sightings);
    }

  sort_samples_and_set_ranges (self);
  stream_table_complete (self);
  if (!thr_task_table_build (self, error) || !thr_task_ids_assign (self->trace, self->cancellable, error))
    return NULL;

  note_scheduler_events (self);
  allow_for_uneven_ends (self);
  return thr_trace_ref (self->trace);
}
