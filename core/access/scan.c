/* Shares the entries of a trace out among workers. */

#include "core/access/scan.h"

#include "core/base/parallel.h"

#define ENTRIES_PER_PIECE ((gsize) 128 << 10)

/* A regex can take milliseconds on one entry, so a piece is too long to wait for. */
#define VISITS_PER_CHECK 64

typedef struct
{
  ThrTrace *trace;
  const guint8 *wanted;
  ThrScanFunc func;
  gpointer data;
  GCancellable *cancellable;
  ThrRecordReader **readers; /* for each worker */
} Scan;

static void
scan_piece (gsize piece, guint worker, gpointer data)
{
  const Scan *scan = data;
  const ThrTrace *trace = scan->trace;
  gsize end = MIN ((piece + 1) * ENTRIES_PER_PIECE, scan->trace->entries.length);
  ThrEntryCursor cursor = { scan->trace };
  guint n_visits = 0;

  if (scan->readers[worker] == NULL)
    scan->readers[worker] = thr_record_reader_new (scan->trace);
  cursor.reader = scan->readers[worker];

  for (gsize entry = piece * ENTRIES_PER_PIECE; entry < end; entry++)
    {
      if (!scan->wanted[thr_trace_get_entry_type_id (trace, entry)])
        continue;
      if (++n_visits % VISITS_PER_CHECK == 0 && g_cancellable_is_cancelled (scan->cancellable))
        return;
      thr_entry_cursor_move (&cursor, entry);
      scan->func (&cursor, worker, scan->data);
    }
}

static gboolean
wants_any (const ThrTrace *trace, const guint8 *wanted)
{
  for (guint type = 0; type < trace->types->len; type++)
    if (wanted[type])
      return TRUE;
  return FALSE;
}

gboolean
thr_scan_entries (ThrTrace *trace,
                  const guint8 *wanted,
                  ThrScanFunc func,
                  gpointer data,
                  GCancellable *cancellable,
                  GError **error)
{
  g_autofree ThrRecordReader **readers = g_new0 (ThrRecordReader *, thr_parallel_count_workers ());
  Scan scan = { trace, wanted, func, data, cancellable, readers };
  gsize n_entries = wants_any (trace, wanted) ? trace->entries.length : 0;
  gboolean finished = thr_parallel_for (thr_count_pieces (n_entries, ENTRIES_PER_PIECE), scan_piece, &scan,
                                        cancellable, error);

  for (guint worker = 0; worker < thr_parallel_count_workers (); worker++)
    g_clear_pointer (&readers[worker], thr_record_reader_free);
  return finished;
}
