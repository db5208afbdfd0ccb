/* A trace's gaps as places among its entries, which times alone cannot give when
 * several entries share one. */

#pragma once

#include "core/model/trace.h"

typedef struct
{
  ThrStreamId stream;
  ThrEntryId before; /* the stream's last entry before it, or THR_ENTRY_NONE */
  ThrEntryId after;  /* its first entry after it, or the trace's length */
} ThrLoss;

/* An array of ThrLoss, ordered by `after`. */
GArray *thr_losses_find (const ThrTrace *trace);

/* The first of @losses that ends after the entry @first, and no later than @last; or NULL. */
const ThrLoss *thr_losses_find_between (const GArray *losses, ThrEntryId first, ThrEntryId last);

/* The last entry up to which all is known of something that was seen at @seen. */
static inline ThrEntryId
thr_loss_get_last_known (const ThrLoss *self, ThrEntryId seen)
{
  return self->before == THR_ENTRY_NONE ? seen : MAX (self->before, seen);
}
