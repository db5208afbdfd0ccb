/* Finds a trace's gaps among its entries. */

#include "core/track/losses.h"
#include "core/base/order.h"

GArray *
thr_losses_find (const ThrTrace *trace)
{
  GArray *losses = g_array_new (FALSE, FALSE, sizeof (ThrLoss));
  g_autofree ThrEntryId *last_entries = NULL;
  g_autofree gint64 *n_gaps_left = NULL;

  if (trace->gaps->len == 0)
    return losses;

  last_entries = g_new (ThrEntryId, trace->n_streams);
  n_gaps_left = g_new0 (gint64, trace->n_streams);
  for (guint i = 0; i < trace->n_streams; i++)
    last_entries[i] = THR_ENTRY_NONE;
  for (guint i = 0; i < trace->gaps->len; i++)
    n_gaps_left[g_array_index (trace->gaps, ThrGap, i).stream]++;

  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    {
      ThrStreamId stream = thr_trace_get_entry_stream (trace, entry);

      if (G_UNLIKELY (thr_trace_get_entry_detail (trace, entry) & THR_DETAIL_AFTER_GAP))
        {
          ThrLoss loss = { stream, last_entries[stream], entry };

          g_array_append_val (losses, loss);
          n_gaps_left[stream]--;
        }
      last_entries[stream] = entry;
    }

  /* A gap that no entry follows lasts to the end. */
  for (guint stream = 0; stream < trace->n_streams; stream++)
    if (n_gaps_left[stream] > 0)
      {
        ThrLoss loss = { stream, last_entries[stream], trace->entries.length };

        g_array_append_val (losses, loss);
      }

  return losses;
}

static gboolean
loss_ends_before (gconstpointer losses, guint32 index, gint64 entry)
{
  return ((const ThrLoss *) losses)[index].after < entry;
}

const ThrLoss *
thr_losses_find_between (const GArray *losses, ThrEntryId first, ThrEntryId last)
{
  guint32 next = thr_bisect (losses->data, 0, losses->len, (gint64) first + 1, loss_ends_before);
  const ThrLoss *loss = next < losses->len ? &g_array_index (losses, ThrLoss, next) : NULL;

  return loss != NULL && loss->after <= last ? loss : NULL;
}
