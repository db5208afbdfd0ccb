/* Works in rounds, so that no event is held twice. A row goes through three steps:
 *
 *   1. Its stream produces it.
 *   2. The rows up to the time that every stream has reached are put in order.
 *   3. They are packed into entries.
 *
 * Steps 1 and 2 use all cores. Step 3 keeps to one, and runs beside step 1 of the next round.
 * Rows that arrive too late for their round are merged in at the end. */

#include "core/import/assemble/merge.h"

#include "core/base/order.h"
#include "core/import/assemble/interleaver.h"
#include "core/import/assemble/packer.h"
#include "core/import/assemble/stream-writer-private.h"

/* Few enough to stay in the cache that the cores share. */
#define ROWS_PER_ROUND ((gsize) 64 << 10)
#define MIN_ROWS_PER_STREAM 128
#define ROWS_PER_PIECE ((gsize) 16 << 10)

typedef struct
{
  ThrInterleaver *interleaver;
  ThrNameCache *names;
} Worker;

typedef struct
{
  ThrAssembly *assembly;
  ThrSightings *sightings;
  ThrPacker *packer;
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
  guint n_pages;    /* to populate meanwhile */
  ThrRegion sorted; /* pointers to rows */
  gsize n_sorted;
  guint64 n_merged;
} Merge;

static gboolean
reserve (Merge *self, ThrRegion *region, gsize size)
{
  GError *error = NULL;

  if (thr_region_reserve (region, size, &error))
    return TRUE;
  thr_assembly_stop (self->assembly, NULL, error);
  return FALSE;
}

static gboolean
run_pieces (Merge *self, gsize n_pieces, ThrParallelFunc func)
{
  return thr_parallel_for (n_pieces, func, self, self->assembly->cancellable, NULL);
}

/* Step 3 */

static void
pack_sorted_rows (Merge *self)
{
  thr_packer_add (self->packer, self->sorted.data, self->n_sorted);
  self->n_merged += self->n_sorted;
  self->n_sorted = 0;
}

/* Judged from the share of the input that has been read. */
static gsize
estimate_rows_to_come (const Merge *self)
{
  const ThrAssembly *assembly = self->assembly;
  double n_read = (double) atomic_load (&assembly->bytes_read) + 1;
  double n_left = (double) MIN (assembly->bytes_total, assembly->byte_limit) - n_read;

  if (assembly->from > 0 || assembly->to <= THR_TIME_MAX)
    return 0;
  return (gsize) CLAMP ((double) (self->n_merged + self->n_sorted) * n_left / n_read, 0, G_MAXINT32);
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

  if (file->produce == NULL || n_wanted == 0)
    return;

  for (guint i = 0; i < file->writers->len; i++)
    thr_stream_writer_turn_over (file->writers->pdata[i]);
  while (file->produce != NULL && count_waiting_in_file (file) < n_wanted
         && !g_cancellable_is_cancelled (self->assembly->cancellable))
    produce_file (self, file);
  for (guint i = 0; i < file->writers->len; i++)
    thr_stream_writer_sort (file->writers->pdata[i]);
}

static void
fill_or_pack (gsize piece, guint worker, gpointer data)
{
  Merge *self = data;
  ThrNameCache **names = &self->workers[worker].names;
  ThrStreamWriter *writer;

  if (piece == 0)
    pack_sorted_rows (self);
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
interleave_or_populate (gsize piece, guint worker, gpointer data)
{
  Merge *self = data;
  ThrInterleaver **interleaver = &self->workers[worker].interleaver;

  if (piece < self->n_pages)
    thr_packer_populate (self->packer, piece);
  else
    thr_interleaver_write (*interleaver != NULL ? *interleaver : (*interleaver = thr_interleaver_new ()),
                           self->runs, self->n_runs, get_piece_start (self, piece - self->n_pages),
                           get_piece_start (self, piece - self->n_pages + 1), self->sorted.data);
}

static gboolean
sort_next_rows (Merge *self, ThrTime horizon)
{
  take_runs (self, limit_horizon (self, horizon));
  return reserve (self, &self->sorted, (self->n_sorted + THR_PACKER_LOOK_AHEAD) * sizeof (ThrRow *))
         && thr_packer_reserve (self->packer, self->n_sorted, estimate_rows_to_come (self), &self->n_pages)
         && run_pieces (self, self->n_pages + self->n_pieces, interleave_or_populate);
}

/* The rounds */

static gboolean
run_round (Merge *self)
{
  if (!run_pieces (self, 1 + self->files->len + self->writers->len, fill_or_pack))
    return FALSE;
  list_new_writers (self);
  if (!set_late_rows_aside (self))
    return FALSE;

  return sort_next_rows (self, find_horizon (self));
}

static gboolean
has_read_enough (const Merge *self)
{
  const ThrAssembly *assembly = self->assembly;

  return atomic_load (&assembly->bytes_read) >= assembly->byte_limit && assembly->trace->entries.length > 0;
}

static gboolean
run_rounds (Merge *self)
{
  while (self->merged_to != G_MAXINT64 && !has_read_enough (self))
    if (!run_round (self))
      return FALSE;

  pack_sorted_rows (self);
  thr_packer_finish (self->packer);
  return !g_cancellable_is_cancelled (self->assembly->cancellable);
}

/* Late rows. Only a damaged file, a clock that steps back, or a text that is out of order gives these. */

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
      thr_region_clear (&writer->earlier_rows);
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
precedes (const Merge *self, const ThrRow *a, const ThrRow *b)
{
  gpointer *writers = self->assembly->writers->pdata;

  return a->time != b->time ? a->time < b->time
                            : thr_stream_writers_compare (&writers[a->stream], &writers[b->stream]) < 0;
}

/* Packs the sorted rows, each after those of the @early entries that go before it. With no sorted rows, it
 * packs the rest of those. */
static gboolean
pack_with_early (Merge *self, const ThrEntries *early, ThrEntryId *next)
{
  const ThrRow *const *late = self->sorted.data;
  gboolean takes_all = self->n_sorted == 0;

  while (takes_all ? *next < early->length : self->n_sorted > 0)
    {
      ThrRow rows[THR_GROUP_LENGTH];
      const ThrRow *batch[THR_GROUP_LENGTH + THR_PACKER_LOOK_AHEAD] = { NULL };
      guint length = 0;

      for (; length < THR_GROUP_LENGTH && (takes_all ? *next < early->length : self->n_sorted > 0); length++)
        {
          if (*next < early->length)
            rows[length] = thr_row_unpack (early, *next, self->sightings);
          if (*next < early->length && (takes_all || !precedes (self, *late, &rows[length])))
            {
              batch[length] = &rows[length];
              ++*next;
            }
          else
            {
              batch[length] = *late++;
              self->n_sorted--;
            }
        }
      if (g_cancellable_is_cancelled (self->assembly->cancellable)
          || !thr_packer_reserve (self->packer, length, 0, &self->n_pages))
        return FALSE;
      thr_packer_add (self->packer, batch, length);
    }
  return TRUE;
}

/* Packs all entries anew. */
static void
merge_late_rows (Merge *self)
{
  ThrEntries *entries = &self->assembly->trace->entries;
  ThrEntries early = *entries;
  ThrEntryId next = 0;
  gboolean goes_on = TRUE;

  *entries = (ThrEntries){ 0 };
  thr_packer_free (self->packer);
  self->packer = thr_packer_new (entries, self->sightings);
  thr_sightings_rewind (self->sightings);

  for (self->merged_to = 0; goes_on && self->merged_to != G_MAXINT64;)
    goes_on = sort_next_rows (self, G_MAXINT64) && pack_with_early (self, &early, &next);
  if (goes_on && pack_with_early (self, &early, &next))
    thr_packer_finish (self->packer);
  thr_entries_clear (&early);
}

static void
merge (Merge *self)
{
  ThrAssembly *assembly = self->assembly;

  for (guint i = 0; i < assembly->builders->len; i++)
    if (((ThrBuilder *) assembly->builders->pdata[i])->produce != NULL)
      g_ptr_array_add (self->files, assembly->builders->pdata[i]);
  list_new_writers (self);
  if (!run_rounds (self))
    return;

  if (self->merged_to != G_MAXINT64)
    {
      assembly->to = MIN (assembly->to, self->merged_to);
      assembly->is_cut_short = TRUE;
    }
  if (bring_back_late_rows (self))
    merge_late_rows (self);
}

gboolean
thr_merge_streams (ThrAssembly *assembly, ThrSightings *sightings, GError **error)
{
  guint n_workers = thr_parallel_count_workers ();
  g_autoptr (GPtrArray) writers = g_ptr_array_new (), files = g_ptr_array_new ();
  g_autofree Worker *workers = g_new0 (Worker, n_workers);
  Merge self = { assembly,
                 sightings,
                 thr_packer_new (&assembly->trace->entries, sightings),
                 writers,
                 files,
                 workers,
                 ROWS_PER_ROUND * MIN (n_workers, 8) };

  merge (&self);

  for (guint i = 0; i < n_workers; i++)
    {
      g_clear_pointer (&workers[i].interleaver, thr_interleaver_free);
      g_clear_pointer (&workers[i].names, thr_name_cache_free);
    }
  for (guint i = 0; i < writers->len; i++)
    thr_region_clear (&((ThrStreamWriter *) writers->pdata[i])->rows);
  thr_region_clear (&self.sorted);
  thr_packer_free (self.packer);
  g_free (self.runs);
  /* Any failure has stopped the assembly. */
  return !g_cancellable_set_error_if_cancelled (assembly->cancellable, error);
}
