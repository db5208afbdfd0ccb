/* Packs the columns, and searches them by time. */

#include "core/model/entries.h"

#include "core/base/error.h"
#include "core/base/order.h"

#include <glib/gi18n.h>

/* Wide columns */

static gboolean
wide_column_reserve (ThrWideColumn *self, gsize capacity, GError **error)
{
  gboolean reserved =
      thr_region_reserve (&self->memory[0], (capacity / THR_GROUP_LENGTH + 1) * sizeof *self->heads, error)
      && thr_region_reserve (&self->memory[1], capacity * sizeof *self->low, error);

  self->heads = self->memory[0].data;
  self->low = self->memory[1].data;
  return reserved;
}

static gboolean
put_far_group (ThrWideColumn *self, gsize first, const guint64 *values, gsize count, GError **error)
{
  gsize start = self->n_high_groups * THR_GROUP_LENGTH;

  if (!thr_region_reserve (&self->memory[2], (start + count) * sizeof *self->high, error))
    return FALSE;

  self->high = self->memory[2].data;
  self->heads[first / THR_GROUP_LENGTH] = ~(gint64) self->n_high_groups++;
  for (gsize i = 0; i < count; i++)
    {
      self->low[first + i] = (guint32) values[i];
      self->high[start + i] = values[i] >> 32;
    }
  return TRUE;
}

/* Returns whether all @values are from @base up to 2³² above it. */
static gboolean
put_distances (guint32 *restrict low, const guint64 *restrict values, gsize count, guint64 base)
{
  guint64 all = 0;

  for (gsize i = 0; i < count; i++) /* vectorised */
    {
      all |= values[i] - base;
      low[i] = (guint32) (values[i] - base);
    }
  return all >> 32 == 0;
}

gboolean
thr_wide_column_put (ThrWideColumn *self, gsize first, const guint64 *values, guint count, GError **error)
{
  /* The first will do if they rise, as times do. Else the others are likely to be around it. */
  guint64 base = values[0] - (self->is_sorted ? 0 : MIN (values[0], G_MAXUINT32 / 2));

  if (base > G_MAXINT64 || !put_distances (self->low + first, values, count, base))
    return put_far_group (self, first, values, count, error);

  self->heads[first / THR_GROUP_LENGTH] = (gint64) base;
  return TRUE;
}

/* The entries */

gboolean
thr_entries_reserve (ThrEntries *self, guint64 capacity, GError **error)
{
  gboolean reserved;

  if (capacity > MIN (THR_MAX_ENTRIES, G_MAXSIZE / sizeof (guint64)))
    return thr_fail (error, THR_ERROR_NO_MEMORY, _ ("It has more events than one trace can hold"));

  self->time.is_sorted = TRUE;
  reserved = wide_column_reserve (&self->time, capacity, error)
             && wide_column_reserve (&self->locator, capacity, error)
             && thr_region_reserve (&self->memory[0], capacity * sizeof *self->task, error)
             && thr_region_reserve (&self->memory[1], capacity * sizeof *self->subject, error)
             && thr_region_reserve (&self->memory[2], capacity * sizeof *self->kind, error)
             && thr_region_reserve (&self->memory[3],
                                    (capacity / THR_BLOCK_LENGTH + 1) * sizeof *self->tables, error);
  self->task = self->memory[0].data;
  self->subject = self->memory[1].data;
  self->kind = self->memory[2].data;
  self->tables = self->memory[3].data;
  return reserved;
}

void
thr_entries_clear (ThrEntries *self)
{
  for (gsize block = 0; block < self->memory[3].capacity / sizeof *self->tables; block++)
    {
      thr_stored_free (self->tables[block].kinds);
      thr_stored_free (self->tables[block].tasks);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (self->memory); i++)
    thr_region_clear (&self->memory[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (self->time.memory); i++)
    {
      thr_region_clear (&self->time.memory[i]);
      thr_region_clear (&self->locator.memory[i]);
    }
  *self = (ThrEntries){ 0 };
}

guint
thr_entry_block_select (const ThrEntryBlock *self, const guint8 *is_wanted, guint16 *places)
{
  const guint16 *kinds = self->kind;
  guint n_wanted = 0;

  for (guint code = 0; code < self->n_kinds; code++)
    n_wanted += is_wanted[code] ? self->kinds[code].n_entries : 0;

  /* Without a branch that the data could mispredict. */
  for (guint place = 0, n_found = 0; n_found < n_wanted; place++)
    {
      places[n_found] = place;
      n_found += is_wanted[kinds[place]] != 0;
    }
  return n_wanted;
}

/* Searching goes by the groups first, whose heads are far fewer and stay in the cache. */
static inline ThrTime
get_group_start (const ThrEntries *self, gsize group)
{
  gint64 head = self->time.heads[group];

  return G_LIKELY (head >= 0) ? head : thr_entries_get_time (self, group * THR_GROUP_LENGTH);
}

static inline gboolean
group_starts_before (gconstpointer entries, guint32 group, gint64 time)
{
  return get_group_start (entries, group) < time;
}

static inline gboolean
is_before (gconstpointer entries, guint32 entry, gint64 time)
{
  return thr_entries_get_time (entries, entry) < time;
}

static guint32
count_groups (const ThrEntries *self)
{
  return ((guint64) self->length + THR_GROUP_LENGTH - 1) / THR_GROUP_LENGTH;
}

ThrEntryId
thr_entries_find_time (const ThrEntries *self, ThrTime time)
{
  guint32 end = thr_bisect (self, 0, count_groups (self), time, group_starts_before) * THR_GROUP_LENGTH;

  return thr_bisect (self, end - MIN (end, THR_GROUP_LENGTH), MIN (end, self->length), time, is_before);
}

/* All the searches take each step together. Their cache misses then overlap, where searches one after
 * another would wait for each in turn. */
void
thr_entries_find_times (const ThrEntries *self, const ThrTime *times, guint n_times, ThrEntryId *found)
{
  guint32 first = thr_bisect (self, 0, count_groups (self), times[0], group_starts_before);
  guint32 end = thr_bisect (self, first, count_groups (self), times[n_times - 1], group_starts_before);

  for (guint i = 0; i < n_times; i++)
    found[i] = first;
  for (guint32 n_left = end - first; n_left > 0; n_left /= 2)
    for (guint32 i = 0, step = n_left - n_left / 2; i < n_times; i++)
      found[i] += step & -(guint32) group_starts_before (self, found[i] + step - 1, times[i]);

  for (guint i = 0; i < n_times; i++)
    found[i] = (found[i] - (found[i] > 0)) * THR_GROUP_LENGTH;
  for (guint32 n_left = self->length > 0 ? THR_GROUP_LENGTH : 0; n_left > 0; n_left /= 2)
    for (guint32 i = 0, step = n_left - n_left / 2; i < n_times; i++)
      {
        ThrEntryId next = MIN (found[i] + step, self->length);

        found[i] += (next - found[i]) & -(guint32) is_before (self, next - 1, times[i]);
      }
}

ThrEntryId
thr_entries_pick_closer (const ThrEntries *self, ThrTime time, ThrEntryId before, ThrEntryId after)
{
  if (before == THR_ENTRY_NONE || after == THR_ENTRY_NONE)
    return MIN (before, after);

  time = CLAMP (time, 0, THR_TIME_MAX);
  return time - thr_entries_get_time (self, before) < thr_entries_get_time (self, after) - time ? before
                                                                                                : after;
}
