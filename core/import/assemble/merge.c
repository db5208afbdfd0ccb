/* Works in rounds, so that no event is held twice. A row goes through four steps:
 *
 *   1. Its stream produces it.
 *   2. The rows up to the time that every stream has reached are interleaved.
 *   3. They are shown to the sightings, and split into columns.
 *   4. Whole blocks of those are packed.
 *
 * Steps 1 and 2 use all cores. The others keep to a few, and run beside them for the rows of the round
 * before. Rows that arrive too late for their round are merged in the same way at the end. */

#include "core/import/assemble/merge.h"

#include "core/base/order.h"
#include "core/import/assemble/interleaver.h"
#include "core/import/assemble/stream-writer-private.h"

#include <glib/gi18n.h>

/* Few enough to stay in the cache that the cores share. */
#define ROWS_PER_ROUND ((gsize) 64 << 10)
#define MIN_ROWS_PER_STREAM 128
#define ROWS_PER_PIECE ((gsize) 16 << 10)
#define ROWS_PER_BATCH 256

/* Entries that are not packed yet. */
typedef enum
{
  TIMES,
  LOCATORS,
  KINDS,
  TASKS,
  SUBJECTS,
  N_COLUMNS
} Column;

/* Each is packed by one thread. Threads that wrote neighbouring blocks would fault on the same huge page, and
 * each clear 2 MiB for it. Tasks and subjects share their codes. */
#define N_PARTS SUBJECTS

static const gsize item_sizes[N_COLUMNS] = { 8, 8, 8, 4, 4 };

typedef struct
{
  ThrInterleaver *interleaver;
  ThrNameCache *names;
} Worker;

typedef struct
{
  ThrAssembly *assembly;
  ThrSightings *sightings;
  ThrEntries *entries;
  GPtrArray *writers; /* in their order at equal times; producers add to the assembly's meanwhile */
  GPtrArray *files;   /* the builders that have producers */
  Worker *workers;
  gsize round_size;
  ThrTime merged_to; /* all rows so far are earlier than this */

  /* Step 2. */
  ThrRowRun *runs;
  guint n_runs;
  const ThrRowRun *longest_run;
  gsize n_pieces;
  ThrRegion sorted;
  gsize n_sorted;

  /* Steps 3 and 4. */
  ThrRegion columns[N_COLUMNS];
  gsize n_loose, n_to_pack;
  ThrStore store;
  ThrCoder kind_coder, task_coder;
} Merge;

static gboolean
stop (Merge *self, GError *cause)
{
  const ThrEntries *entries = &self->assembly->trace->entries;

  if (entries->length > 0)
    {
      gboolean counts_ticks = self->assembly->first_builder->source->counts_ticks;
      g_autofree char *start = thr_time_format (counts_ticks ? THR_UNIT_TICKS : THR_UNIT_NANOSECONDS,
                                                thr_entries_get_time (entries, 0));
      g_autofree char *message = cause->message;

      /* Translators: why a trace does not fit in memory, and a time in seconds. */
      cause->message = g_strdup_printf (_ ("%s (its first event is at %s)"), message, start);
    }
  thr_assembly_stop (self->assembly, NULL, cause);
  return FALSE;
}

static gboolean
reserve (Merge *self, ThrRegion *region, gsize size)
{
  GError *error = NULL;

  return thr_region_reserve (region, size, &error) || stop (self, error);
}

static gboolean
run_pieces (Merge *self, gsize n_pieces, ThrParallelFunc func)
{
  return thr_parallel_for (n_pieces, func, self, self->assembly->cancellable, NULL);
}

/* Step 4 */

static void
pack_part (Merge *self, Column part)
{
  const guint64 *values = self->columns[part].data;
  const guint32 *tasks = self->columns[TASKS].data, *subjects = self->columns[SUBJECTS].data;
  ThrEntries *entries = self->entries;
  GError *error = NULL;

  for (gsize start = 0; start < self->n_to_pack && error == NULL; start += THR_BLOCK_LENGTH)
    {
      gsize first = entries->length + start, block = first / THR_BLOCK_LENGTH;
      guint count = MIN (self->n_to_pack - start, THR_BLOCK_LENGTH);

      if (part == TIMES || part == LOCATORS)
        thr_wide_column_put (part == TIMES ? &entries->time : &entries->locator, first, values + start, count,
                             &error);
      else if (part == KINDS)
        thr_entries_put_kinds (entries, block, values + start, count, &self->kind_coder);
      else
        thr_entries_put_tasks (entries, block, tasks + start, subjects + start, count, &self->task_coder);
    }

  for (Column column = part; column <= (part == TASKS ? SUBJECTS : part) && self->n_to_pack > 0; column++)
    memmove (self->columns[column].data,
             (guint8 *) self->columns[column].data + self->n_to_pack * item_sizes[column],
             (self->n_loose - self->n_to_pack) * item_sizes[column]);
  if (error != NULL)
    thr_assembly_stop (self->assembly, NULL, error);
}

/* Packs the whole blocks, or with @is_last all. The first N_PARTS pieces must call pack_part(). */
static gboolean
pack_beside (Merge *self, gboolean is_last, gsize n_pieces, ThrParallelFunc func)
{
  GError *error = NULL;

  self->n_to_pack = is_last ? self->n_loose : self->n_loose / THR_BLOCK_LENGTH * THR_BLOCK_LENGTH;
  if (!thr_entries_reserve (self->entries, (guint64) self->entries->length + self->n_to_pack, &error))
    return stop (self, error);
  if (!run_pieces (self, N_PARTS + n_pieces, func))
    return FALSE;
  if (!thr_store_check (&self->store, &error))
    return stop (self, error);

  self->entries->length += self->n_to_pack;
  self->n_loose -= self->n_to_pack;
  return TRUE;
}

/* Step 3 */

static gboolean
reserve_loose (Merge *self, gsize n_more)
{
  for (Column column = 0; column < N_COLUMNS; column++)
    if (!reserve (self, &self->columns[column], (self->n_loose + n_more) * item_sizes[column]))
      return FALSE;
  return TRUE;
}

static void
split_batch (Merge *self, const ThrRow *rows, gsize n_rows)
{
  guint64 *times = (guint64 *) self->columns[TIMES].data + self->n_loose;
  guint64 *locators = (guint64 *) self->columns[LOCATORS].data + self->n_loose;
  guint64 *kinds = (guint64 *) self->columns[KINDS].data + self->n_loose;
  guint32 *tasks = (guint32 *) self->columns[TASKS].data + self->n_loose;
  guint32 *subjects = (guint32 *) self->columns[SUBJECTS].data + self->n_loose;
  guint8 flags = 0;
  gsize n_kept = 0;

  thr_sightings_add (self->sightings, rows, n_rows, tasks, subjects);
  for (const ThrRow *row = rows; row < rows + n_rows; row++)
    {
      times[n_kept] = row->time;
      locators[n_kept] = row->locator;
      kinds[n_kept] = thr_entry_kind_make_key (row->type, row->stream, row->detail);
      n_kept += !(row->flags & THR_ROW_IS_NO_ENTRY);
      flags |= row->flags;
    }
  self->n_loose += n_kept;

  for (gsize from = 0, to = 0; (flags & THR_ROW_IS_NO_ENTRY) && to < n_kept; from++)
    {
      tasks[to] = tasks[from];
      subjects[to] = subjects[from];
      to += !(rows[from].flags & THR_ROW_IS_NO_ENTRY);
    }
}

static void
split_sorted_rows (Merge *self)
{
  for (gsize start = 0; start < self->n_sorted; start += ROWS_PER_BATCH)
    split_batch (self, (const ThrRow *) self->sorted.data + start,
                 MIN (self->n_sorted - start, ROWS_PER_BATCH));
  self->n_sorted = 0;
}

/* Step 1 */

static ThrRowRun
get_waiting (const ThrStreamWriter *writer)
{
  gsize n_rows = writer->n_rows - writer->first_row;

  return (ThrRowRun){ n_rows > 0 ? (const ThrRow *) writer->rows.data + writer->first_row : NULL, n_rows };
}

/* One that holds the others back must move on, however much it has waiting. */
static gsize
count_wanted (const Merge *self, gsize n_waiting, gsize quota, ThrTime time_reached)
{
  if (time_reached <= self->merged_to)
    return MAX (quota, 2 * n_waiting);
  return n_waiting < quota / 2 ? quota : 0;
}

static gsize
count_waiting_in_file (const ThrBuilder *file)
{
  gsize total = 0;

  for (guint i = 0; i < file->writers->len; i++)
    total += get_waiting (file->writers->pdata[i]).n_rows;
  return total;
}

/* What is still to come is taken to be no earlier than the start of what has just come. */
static void
produce_file (Merge *self, ThrBuilder *file)
{
  guint n_writers = file->writers->len;
  g_autofree gsize *n_rows = g_new (gsize, n_writers);
  ThrTime earliest = G_MAXINT64;
  GError *error = NULL;
  ThrProducerStatus status;

  for (guint i = 0; i < n_writers; i++)
    n_rows[i] = ((ThrStreamWriter *) file->writers->pdata[i])->n_rows;

  status = file->produce (file->producer_data, &error);
  if (status == THR_PRODUCER_FAILED)
    thr_assembly_stop (self->assembly, file, error);
  if (status != THR_PRODUCER_MORE)
    file->produce = NULL;

  for (guint i = 0; i < file->writers->len; i++)
    {
      const ThrStreamWriter *writer = file->writers->pdata[i];
      gsize first_new = i < n_writers ? n_rows[i] : 0;

      if (first_new < writer->n_rows)
        earliest = MIN (earliest, ((const ThrRow *) writer->rows.data)[first_new].time);
    }
  if (earliest != G_MAXINT64)
    file->time_reached = earliest;
}

static void
fill_file (Merge *self, ThrBuilder *file)
{
  gsize n_wanted = count_wanted (self, count_waiting_in_file (file), self->round_size, file->time_reached);

  for (guint i = 0; i < file->writers->len; i++)
    thr_stream_writer_compact (file->writers->pdata[i]);
  while (file->produce != NULL && count_waiting_in_file (file) < n_wanted
         && !g_cancellable_is_cancelled (self->assembly->cancellable))
    produce_file (self, file);
  for (guint i = 0; i < file->writers->len; i++)
    thr_stream_writer_sort (file->writers->pdata[i]);
}

static void
fill_or_split (gsize piece, guint worker, gpointer data)
{
  Merge *self = data;
  ThrNameCache **names = &self->workers[worker].names;
  ThrStreamWriter *writer;

  if (piece == 0)
    split_sorted_rows (self);
  else if (piece - 1 < self->files->len)
    fill_file (self, self->files->pdata[piece - 1]);
  else if ((writer = self->writers->pdata[piece - 1 - self->files->len])->produce != NULL)
    thr_stream_writer_fill (
        writer, count_wanted (self, get_waiting (writer).n_rows, writer->quota, writer->last_time),
        *names != NULL ? *names : (*names = thr_name_cache_new (self->assembly)));
}

static void
list_new_writers (Merge *self)
{
  const GPtrArray *all = self->assembly->writers;

  if (self->writers->len == all->len)
    return;

  while (self->writers->len < all->len)
    {
      ThrStreamWriter *writer = all->pdata[self->writers->len];

      writer->quota = MAX (self->round_size / all->len, MIN_ROWS_PER_STREAM);
      thr_stream_writer_sort (writer);
      g_ptr_array_add (self->writers, writer);
    }
  g_ptr_array_sort (self->writers, thr_stream_writers_compare);
  self->runs = g_renew (ThrRowRun, self->runs, all->len);
}

/* The time before which no stream has more to come. */
static ThrTime
find_horizon (const Merge *self)
{
  ThrTime horizon = G_MAXINT64;

  for (guint i = 0; i < self->writers->len; i++)
    {
      const ThrStreamWriter *writer = self->writers->pdata[i];

      horizon = writer->produce != NULL ? MIN (horizon, writer->last_time) : horizon;
    }
  for (guint i = 0; i < self->files->len; i++)
    {
      const ThrBuilder *file = self->files->pdata[i];

      horizon = file->produce != NULL ? MIN (horizon, file->time_reached) : horizon;
    }
  return MAX (horizon, self->merged_to);
}

/* Step 2 */

static ThrRowRun
take_rows_before (ThrStreamWriter *writer, ThrTime time)
{
  ThrRowRun run = get_waiting (writer);

  run.n_rows = thr_row_run_count_before (run, time);
  writer->first_row += run.n_rows;
  return run;
}

static gboolean
set_late_rows_aside (Merge *self)
{
  for (guint i = 0; i < self->writers->len; i++)
    {
      ThrStreamWriter *writer = self->writers->pdata[i];
      ThrRowRun late = take_rows_before (writer, self->merged_to);

      if (late.n_rows == 0)
        continue;
      if (!reserve (self, &writer->late_rows, (writer->n_late_rows + late.n_rows) * sizeof (ThrRow)))
        return FALSE;
      memcpy ((ThrRow *) writer->late_rows.data + writer->n_late_rows, late.rows,
              late.n_rows * sizeof (ThrRow));
      writer->n_late_rows += late.n_rows;
    }
  return TRUE;
}

/* Where rows were added all at once, or have piled up, a round takes only the first of them. */
static ThrTime
limit_horizon (const Merge *self, ThrTime horizon)
{
  gsize limit = 4 * (self->round_size + (gsize) self->writers->len * MIN_ROWS_PER_STREAM);

  for (;;)
    {
      ThrTime first = G_MAXINT64, last = 0;
      gsize total = 0;

      for (guint i = 0; i < self->writers->len; i++)
        {
          ThrRowRun run = get_waiting (self->writers->pdata[i]);
          gsize count = thr_row_run_count_before (run, horizon);

          total += count;
          first = count > 0 ? MIN (first, run.rows[0].time) : first;
          last = count > 0 ? MAX (last, run.rows[count - 1].time) : last;
        }
      if (total <= limit || first == last)
        return horizon;
      horizon = first + (last - first) / 2 + 1;
    }
}

static void
note_latest_entry (ThrStreamWriter *writer, ThrRowRun run)
{
  while (run.n_rows > 0 && (run.rows[run.n_rows - 1].flags & THR_ROW_IS_NO_ENTRY))
    run.n_rows--;
  if (run.n_rows > 0)
    writer->latest_entry_time = MAX (writer->latest_entry_time, run.rows[run.n_rows - 1].time);
}

static void
take_runs (Merge *self, ThrTime horizon)
{
  for (guint i = 0; i < self->writers->len; i++)
    {
      self->runs[i] = take_rows_before (self->writers->pdata[i], horizon);
      note_latest_entry (self->writers->pdata[i], self->runs[i]);
      self->n_sorted += self->runs[i].n_rows;
    }

  self->n_runs = 0;
  self->longest_run = self->runs;
  for (guint i = 0; i < self->writers->len && self->n_sorted > 0; i++)
    {
      ThrStreamWriter *writer = self->writers->pdata[i];
      ThrRowRun run = self->runs[i];
      gsize share = (guint64) self->round_size * run.n_rows / self->n_sorted;

      /* Busy streams get more, so that all reach about the same time. */
      writer->quota = MAX ((writer->quota + share) / 2, MIN_ROWS_PER_STREAM);
      if (run.n_rows == 0)
        continue;
      self->runs[self->n_runs++] = run;
      if (run.n_rows > self->longest_run->n_rows)
        self->longest_run = &self->runs[self->n_runs - 1];
    }
  self->n_pieces = thr_count_pieces (self->n_sorted, ROWS_PER_PIECE);
  self->merged_to = horizon;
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
interleave_or_pack (gsize piece, guint worker, gpointer data)
{
  Merge *self = data;
  ThrInterleaver **interleaver = &self->workers[worker].interleaver;

  /* The slowest part goes first. */
  if (piece < N_PARTS)
    pack_part (self, N_PARTS - 1 - piece);
  else
    thr_interleaver_write (*interleaver != NULL ? *interleaver : (*interleaver = thr_interleaver_new ()),
                           self->runs, self->n_runs, get_piece_start (self, piece - N_PARTS),
                           get_piece_start (self, piece - N_PARTS + 1), self->sorted.data);
}

/* The rounds */

static gboolean
run_round (Merge *self)
{
  if (!run_pieces (self, 1 + self->files->len + self->writers->len, fill_or_split))
    return FALSE;
  list_new_writers (self);
  if (!set_late_rows_aside (self))
    return FALSE;

  take_runs (self, limit_horizon (self, find_horizon (self)));
  return reserve (self, &self->sorted, self->n_sorted * sizeof (ThrRow))
         && pack_beside (self, FALSE, self->n_pieces, interleave_or_pack)
         && reserve_loose (self, self->n_sorted);
}

static gboolean
has_read_enough (const Merge *self)
{
  const ThrAssembly *assembly = self->assembly;

  return atomic_load (&assembly->bytes_read) >= assembly->byte_limit && self->entries->length > 0;
}

static gboolean
run_rounds (Merge *self, gboolean may_stop_early)
{
  self->merged_to = 0;
  while (self->merged_to != G_MAXINT64 && !(may_stop_early && has_read_enough (self)))
    if (!run_round (self))
      return FALSE;

  split_sorted_rows (self);
  thr_sightings_close (self->sightings);
  return pack_beside (self, TRUE, 0, interleave_or_pack);
}

/* Late rows. Only a damaged file, a clock that steps back, or a text that is out of order gives these. */

static void
copy_entry (Merge *self, const ThrEntries *from, ThrEntryId entry)
{
  const ThrEntryKind *kind = thr_entries_get_kind (from, entry);
  gsize index = self->n_loose++;

  ((guint64 *) self->columns[TIMES].data)[index] = thr_entries_get_time (from, entry);
  ((guint64 *) self->columns[LOCATORS].data)[index] = thr_entries_get_locator (from, entry);
  ((guint64 *) self->columns[KINDS].data)[index] =
      thr_entry_kind_make_key (kind->type, kind->stream, kind->detail);
  ((guint32 *) self->columns[TASKS].data)[index] = thr_entries_get_task (from, entry);
  ((guint32 *) self->columns[SUBJECTS].data)[index] = thr_entries_get_subject (from, entry);
}

static gboolean
precedes (const Merge *self, const ThrEntries *a, ThrEntryId a_entry, const ThrEntries *b, ThrEntryId b_entry)
{
  gpointer *writers = self->assembly->writers->pdata;
  ThrTime a_time = thr_entries_get_time (a, a_entry), b_time = thr_entries_get_time (b, b_entry);

  if (a_time != b_time)
    return a_time < b_time;
  return thr_stream_writers_compare (&writers[thr_entries_get_kind (a, a_entry)->stream],
                                     &writers[thr_entries_get_kind (b, b_entry)->stream])
         < 0;
}

static gboolean
join_entries (Merge *self, const ThrEntries *early, const ThrEntries *late)
{
  ThrEntryId next_early = 0, next_late = 0;

  if (!reserve_loose (self, THR_BLOCK_LENGTH))
    return FALSE;
  while (next_early < early->length || next_late < late->length)
    {
      if (next_early == early->length
          || (next_late < late->length && precedes (self, late, next_late, early, next_early)))
        copy_entry (self, late, next_late++);
      else
        copy_entry (self, early, next_early++);
      if (self->n_loose == THR_BLOCK_LENGTH && !pack_beside (self, FALSE, 0, interleave_or_pack))
        return FALSE;
    }
  return pack_beside (self, TRUE, 0, interleave_or_pack);
}

static gboolean
is_in_order (ThrRowRun run)
{
  for (gsize i = 1; i < run.n_rows; i++)
    if (run.rows[i].time < run.rows[i - 1].time)
      return FALSE;
  return TRUE;
}

/* Leaves each writer with only its late rows waiting. Returns whether there are any. */
static gboolean
bring_back_late_rows (Merge *self)
{
  gboolean has_any = FALSE;

  g_ptr_array_set_size (self->files, 0);
  for (guint i = 0; i < self->writers->len; i++)
    {
      ThrStreamWriter *writer = self->writers->pdata[i];

      thr_stream_writer_stop_producer (writer);
      thr_region_clear (&writer->rows);
      writer->rows = writer->late_rows;
      writer->late_rows = (ThrRegion){ 0 };
      writer->first_row = 0;
      writer->n_rows = writer->n_late_rows;
      writer->rows_are_unsorted = !is_in_order (get_waiting (writer));
      thr_stream_writer_sort (writer);
      has_any |= writer->n_rows > 0;
    }
  return has_any;
}

static gboolean
merge_late_rows (Merge *self)
{
  ThrEntries *all = self->entries;
  ThrEntries late = { 0 }, joined = { 0 };
  gboolean is_merged;

  self->entries = &late;
  is_merged = run_rounds (self, FALSE);
  for (guint i = 0; i < self->writers->len; i++)
    thr_region_clear (&((ThrStreamWriter *) self->writers->pdata[i])->rows);

  self->entries = &joined;
  is_merged = is_merged && join_entries (self, all, &late);
  thr_entries_clear (&late);
  thr_entries_clear (all);
  *all = joined;
  self->entries = all;
  return is_merged;
}

static gboolean
merge (Merge *self)
{
  ThrAssembly *assembly = self->assembly;

  for (guint i = 0; i < assembly->builders->len; i++)
    if (((ThrBuilder *) assembly->builders->pdata[i])->produce != NULL)
      g_ptr_array_add (self->files, assembly->builders->pdata[i]);
  list_new_writers (self);
  if (!run_rounds (self, TRUE))
    return FALSE;

  if (self->merged_to != G_MAXINT64)
    {
      assembly->to = MIN (assembly->to, self->merged_to);
      assembly->is_cut_short = TRUE;
    }
  return !bring_back_late_rows (self) || merge_late_rows (self);
}

gboolean
thr_merge_streams (ThrAssembly *assembly, ThrSightings *sightings, GError **error)
{
  guint n_workers = thr_parallel_count_workers ();
  g_autoptr (GPtrArray) writers = g_ptr_array_new (), files = g_ptr_array_new ();
  g_autofree Worker *workers = g_new0 (Worker, n_workers);
  Merge self = {
    assembly,
    sightings,
    &assembly->trace->entries,
    writers,
    files,
    workers,
    ROWS_PER_ROUND * MIN (n_workers, 8),
    .kind_coder.store = &self.store,
    .task_coder.store = &self.store,
  };

  thr_numbering_init (&self.kind_coder.codes);
  thr_numbering_init (&self.task_coder.codes);
  merge (&self);

  for (guint i = 0; i < n_workers; i++)
    {
      g_clear_pointer (&workers[i].interleaver, thr_interleaver_free);
      g_clear_pointer (&workers[i].names, thr_name_cache_free);
    }
  for (Column column = 0; column < N_COLUMNS; column++)
    thr_region_clear (&self.columns[column]);
  thr_region_clear (&self.sorted);
  thr_numbering_clear (&self.kind_coder.codes);
  thr_numbering_clear (&self.task_coder.codes);
  thr_store_clear (&self.store);
  g_free (self.runs);
  /* Any failure has stopped the assembly. */
  return !g_cancellable_set_error_if_cancelled (assembly->cancellable, error);
}
