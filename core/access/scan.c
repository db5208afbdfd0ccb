/* Cuts the entries into pieces, and shares those out among workers. */

#include "core/access/scan.h"

/* Each worker unpacks the blocks at the ends of its piece again, so large pieces waste less. Small
 * ones spread a short scan over more cores, and keep less output waiting for its turn. */
#define FLUSHED_PIECE ((gsize) 16 << 10)
#define SMALL_PIECE ((gsize) 32 << 10)
#define LARGE_PIECE ((gsize) 128 << 10)
#define MIN_LARGE_PIECES 64

/* A regex can take milliseconds on one entry, so a piece is too long to wait for. */
#define VISITS_PER_CHECK 64

typedef struct Run Run;

typedef struct
{
  ThrEntryCursor cursor; /* first, so that thr_scan_flush() finds the rest */
  Run *run;
  gpointer state;
  gsize piece;
} Worker;

struct Run
{
  const ThrScan *scan;
  gpointer data;
  GCancellable *cancellable;
  gsize first, end;
  gsize origin, piece_size; /* where the first piece would start if it were whole */
  Worker **workers;
  gint has_failed;

  GMutex lock; /* for the rest */
  GCond turn_changed;
  gsize turn; /* the piece that may flush */
  GError *error;
};

ThrEntryCursor
thr_entry_cursor_make (ThrTrace *trace, ThrEntryId entry)
{
  return (ThrEntryCursor){ trace, entry, .reader = thr_record_reader_new (trace),
                           .scratch = g_string_new (NULL) };
}

void
thr_entry_cursor_clear (ThrEntryCursor *self)
{
  g_clear_pointer (&self->reader, thr_record_reader_free);
  if (self->scratch != NULL)
    g_string_free (g_steal_pointer (&self->scratch), TRUE);
}

static Worker *
worker_new (Run *run)
{
  Worker *self = g_new (Worker, 1);

  *self = (Worker){ thr_entry_cursor_make (run->scan->trace, THR_ENTRY_NONE), run };
  self->cursor.rows = run->scan->entries;
  self->state = run->scan->new_state != NULL ? run->scan->new_state (run->data) : run->data;
  return self;
}

static void
worker_free (Worker *self)
{
  if (self->run->scan->free_state != NULL)
    self->run->scan->free_state (self->state);
  thr_entry_cursor_clear (&self->cursor);
  g_free (self);
}

static gboolean
should_stop (Run *run)
{
  return g_atomic_int_get (&run->has_failed) || g_cancellable_is_cancelled (run->cancellable);
}

/* Takes @error, which may be NULL. The first one is kept. */
static void
fail (Run *run, GError *error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&run->lock);

  if (run->error == NULL)
    run->error = error;
  else
    g_clear_error (&error);
  g_atomic_int_set (&run->has_failed, TRUE);
}

gboolean
thr_scan_flush (ThrEntryCursor *cursor, GError **error)
{
  Worker *worker = (Worker *) cursor;
  Run *run = worker->run;

  g_mutex_lock (&run->lock);
  while (run->turn != worker->piece)
    g_cond_wait (&run->turn_changed, &run->lock);
  g_mutex_unlock (&run->lock);

  return !should_stop (run) && run->scan->flush (worker->state, error);
}

static void
pass_turn (Run *run)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&run->lock);

  run->turn++;
  g_cond_broadcast (&run->turn_changed);
}

static gboolean
has_wanted_type (const ThrScan *scan, ThrEntryBlock block)
{
  for (guint code = 0; code < block.n_kinds; code++)
    if (scan->types[block.kinds[code].type])
      return TRUE;
  return FALSE;
}

static gboolean
visit_entries (Worker *worker, gsize first, gsize end, GError **error)
{
  /* A copy, which the compiler need not load again after each visit. */
  const ThrScan scan = *worker->run->scan;
  guint n_visits = 0;

  for (gsize entry = first; entry < end; entry++)
    {
      if (scan.types != NULL && (entry == first || entry % THR_BLOCK_LENGTH == 0)
          && !has_wanted_type (&scan, thr_entries_get_block (&scan.trace->entries, entry / THR_BLOCK_LENGTH)))
        {
          entry |= THR_BLOCK_LENGTH - 1;
          continue;
        }
      if (scan.entries != NULL && !thr_bitmap_get (scan.entries, entry))
        {
          entry |= scan.entries->words[entry / 64] == 0 ? 63 : 0;
          continue;
        }
      if (scan.types != NULL && !scan.types[thr_trace_get_entry_type_id (scan.trace, entry)])
        continue;

      thr_entry_cursor_move (&worker->cursor, entry);
      if (!scan.visit (&worker->cursor, worker->state, error)
          || (++n_visits % VISITS_PER_CHECK == 0 && should_stop (worker->run)))
        return FALSE;
    }
  return TRUE;
}

static void
scan_piece (gsize piece, guint index, gpointer data)
{
  Run *run = data;
  gsize start = run->origin + piece * run->piece_size;
  gsize end = MIN (start + run->piece_size, run->end);
  GError *error = NULL;
  Worker *worker;

  if (run->workers[index] == NULL)
    run->workers[index] = worker_new (run);
  worker = run->workers[index];
  worker->piece = piece;

  if (!should_stop (run) && !visit_entries (worker, MAX (start, run->first), end, &error))
    fail (run, g_steal_pointer (&error));

  /* Even after a failure, as later pieces may be waiting for the turn. */
  if (run->scan->flush != NULL)
    {
      if (!thr_scan_flush (&worker->cursor, &error))
        fail (run, error);
      pass_turn (run);
    }
  thr_progress_set (run->scan->progress, end - run->first, run->end - run->first);
}

static gboolean
wants_any_type (const ThrScan *self)
{
  for (guint type = 0; self->types != NULL && type < self->trace->types->len; type++)
    if (self->types[type])
      return TRUE;
  return self->types == NULL;
}

/* Returns how many pieces there are. */
static gsize
cut_pieces (Run *run)
{
  const ThrScan *scan = run->scan;

  run->first = scan->has_range ? scan->first : 0;
  run->end = MIN (scan->has_range ? scan->end : THR_ENTRY_NONE, scan->trace->entries.length);
  if (run->first >= run->end || !wants_any_type (scan))
    return 0;

  run->origin = run->first / 64 * 64;
  if (scan->flush != NULL)
    run->piece_size = FLUSHED_PIECE;
  else
    run->piece_size = run->end - run->first >= MIN_LARGE_PIECES * LARGE_PIECE ? LARGE_PIECE : SMALL_PIECE;
  return thr_count_pieces (run->end - run->origin, run->piece_size);
}

gboolean
thr_scan_run (const ThrScan *self, gpointer data, GCancellable *cancellable, GError **error)
{
  g_autofree Worker **workers = g_new0 (Worker *, thr_parallel_count_workers ());
  Run run = { self, data, cancellable, .workers = workers };
  gsize n_pieces = cut_pieces (&run);

  g_mutex_init (&run.lock);
  g_cond_init (&run.turn_changed);
  if (self->in_order)
    for (gsize piece = 0; piece < n_pieces && !should_stop (&run); piece++)
      scan_piece (piece, 0, &run);
  else
    thr_parallel_for (n_pieces, scan_piece, &run, cancellable, NULL);
  g_cond_clear (&run.turn_changed);
  g_mutex_clear (&run.lock);

  for (guint i = 0; i < thr_parallel_count_workers (); i++)
    g_clear_pointer (&workers[i], worker_free);

  if (run.error == NULL)
    return !g_cancellable_set_error_if_cancelled (cancellable, error) && !run.has_failed;
  g_propagate_error (error, run.error);
  return FALSE;
}
