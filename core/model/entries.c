/* Storage for the columns, and searches by time. */

#include "core/model/entries.h"

#include "core/base/error.h"
#include "core/base/order.h"

#include <glib/gi18n.h>

#define ITEM_SIZE(column) sizeof *((ThrEntries *) NULL)->column

const gsize thr_entry_item_sizes[THR_N_ENTRY_COLUMNS] = {
  ITEM_SIZE (time),   ITEM_SIZE (task),   ITEM_SIZE (subject),     ITEM_SIZE (type),
  ITEM_SIZE (stream), ITEM_SIZE (detail), ITEM_SIZE (locator_low), ITEM_SIZE (locator_high),
};

gboolean
thr_entries_reserve (ThrEntries *self, guint64 capacity, GError **error)
{
  gboolean reserved = TRUE;

  if (capacity > MIN (THR_MAX_ENTRIES, G_MAXSIZE / sizeof *self->time))
    return thr_fail (error, THR_ERROR_NO_MEMORY, _ ("It has more events than one trace can hold"));

  for (guint i = 0; reserved && i < THR_N_ENTRY_COLUMNS; i++)
    reserved = thr_region_reserve (&self->memory[i], capacity * thr_entry_item_sizes[i], error);

  self->time = self->memory[0].data;
  self->task = self->memory[1].data;
  self->subject = self->memory[2].data;
  self->type = self->memory[3].data;
  self->stream = self->memory[4].data;
  self->detail = self->memory[5].data;
  self->locator_low = self->memory[6].data;
  self->locator_high = self->memory[7].data;
  return reserved;
}

void
thr_entries_clear (ThrEntries *self)
{
  for (guint i = 0; i < THR_N_ENTRY_COLUMNS; i++)
    thr_region_clear (&self->memory[i]);
  *self = (ThrEntries){ 0 };
}

ThrEntryId
thr_entries_find_time (const ThrEntries *self, ThrTime time)
{
  return thr_bisect (self->time, 0, self->length, time, thr_time_is_before);
}

ThrEntryId
thr_entries_pick_closer (const ThrEntries *self, ThrTime time, ThrEntryId before, ThrEntryId after)
{
  if (before == THR_ENTRY_NONE || after == THR_ENTRY_NONE)
    return MIN (before, after);

  time = CLAMP (time, 0, THR_TIME_MAX);
  return time - self->time[before] < self->time[after] - time ? before : after;
}
