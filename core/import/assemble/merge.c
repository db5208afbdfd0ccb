/* The rounds of the merge, and the rows that come too late for theirs. */

#include "core/import/assemble/merge.h"

#include "core/base/compare.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/import/assemble/interleave.h"

#include <glib/gi18n.h>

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
get_writer (const Merge *self, gsize stream)
{
  return g_ptr_array_index (self->assembly->writers, stream);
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
  ThrStreamWriter *writer = get_writer (self, stream);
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
      ThrStreamWriter *writer = get_writer (self, i);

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
      run.rows = (const ThrRow *) writer->rows.data + writer->first_row;
      run.n_rows = thr_rows_count_before (run.rows, writer->n_rows - writer->first_row, time);
      writer->first_row += run.n_rows;
    }
  return run;
}

static void
keep_late_rows (Merge *self, ThrRowRun late)
{
  if (late.n_rows == 0 || !thr_assembly_claim_memory (self->assembly, 2 * late.n_rows * sizeof (ThrRow)))
    return;

  for (gsize row = 0; row < late.n_rows; row++)
    {
      g_array_append_val (self->late_rows, late.rows[row]);
      g_array_index (self->late_rows, ThrRow, self->late_rows->len - 1).stream = late.stream;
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
      ThrRowRun late = take_rows_before (get_writer (self, i), self->merged_to);
      ThrRowRun run = take_rows_before (get_writer (self, i), horizon);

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
    self->interleavers[worker] = thr_interleaver_new (self->assembly->writers->len);

  thr_interleaver_write (self->interleavers[worker], self->runs, self->n_runs, get_piece_start (self, piece),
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
  thr_builder_name_file_in_error (get_writer (self, 0)->builder, error);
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
  const ThrRow *left = a;
  const ThrRow *right = b;

  return left->time != right->time ? THR_COMPARE (left->time, right->time)
                                   : THR_COMPARE (left->stream, right->stream);
}

static ThrRow
load_row (const ThrEntries *entries, gsize entry)
{
  return (ThrRow){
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
      ThrRow row = g_array_index (self->late_rows, ThrRow, n_late - 1);
      ThrRow merged = n_unmoved > 0 ? load_row (self->entries, n_unmoved - 1) : row;

      if (compare_late_rows (&merged, &row) > 0)
        {
          row = merged;
          n_unmoved--;
        }
      else
        n_late--;
      thr_row_store (&row, row.stream, self->entries, n_unmoved + n_late);
    }
  return TRUE;
}

gboolean
thr_merge_streams (ThrAssembly *assembly, GError **error)
{
  guint n_streams = assembly->writers->len;
  guint n_workers = thr_parallel_count_workers ();
  g_autoptr (GArray) late_rows = g_array_new (FALSE, FALSE, sizeof (ThrRow));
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
    g_clear_pointer (&interleavers[i], thr_interleaver_free);
  return merged && insert_late_rows (&self, error);
}
