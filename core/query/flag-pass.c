/* Reduces a table to ranges of ids where it can, and runs either over a column. */

#include "core/query/flag-pass.h"

#include "core/query/rule.h"

/* With more, one look-up is quicker than a comparison for each. */
#define MAX_RANGES 4

/* Ids that lose the same bits. */
typedef struct
{
  guint32 first;
  guint32 extent; /* to the last */
  guint8 cleared;
} Range;

struct _ThrFlagPass
{
  guint8 *table; /* NULL if the ranges say it all */
  Range ranges[MAX_RANGES];
  guint n_ranges;
};

static gboolean
find_ranges (ThrFlagPass *self, const guint8 *table, guint n_ids)
{
  for (guint32 id = 0; id < n_ids; id++)
    {
      if (table[id] == THR_VISIBLE_ALL)
        continue;

      if (id > 0 && table[id] == table[id - 1])
        self->ranges[self->n_ranges - 1].extent++;
      else if (self->n_ranges < MAX_RANGES)
        self->ranges[self->n_ranges++] = (Range){ id, 0, THR_VISIBLE_ALL & ~table[id] };
      else
        return FALSE;
    }
  return TRUE;
}

ThrFlagPass *
thr_flag_pass_new (guint8 *table, guint n_ids)
{
  ThrFlagPass *self = g_new0 (ThrFlagPass, 1);

  if (find_ranges (self, table, n_ids))
    g_free (table);
  else
    {
      self->table = table;
      self->n_ranges = 0;
    }
  return self;
}

void
thr_flag_pass_free (ThrFlagPass *self)
{
  g_free (self->table);
  g_free (self);
}

void
thr_flag_pass_run_16 (const ThrFlagPass *self,
                      const guint16 *restrict ids,
                      gsize count,
                      guint8 *restrict visible)
{
  const guint8 *table = self->table;

  for (gsize i = 0; table != NULL && i < count; i++)
    visible[i] &= table[ids[i]];

  for (guint r = 0; r < self->n_ranges; r++)
    {
      const guint16 first = self->ranges[r].first, extent = self->ranges[r].extent;
      const guint8 cleared = self->ranges[r].cleared;

      for (gsize i = 0; i < count; i++) /* vectorised */
        visible[i] &= ~((guint16) (ids[i] - first) <= extent ? cleared : 0);
    }
}

void
thr_flag_pass_run_32 (const ThrFlagPass *self,
                      const guint32 *restrict ids,
                      gsize count,
                      guint8 *restrict visible)
{
  const guint8 *table = self->table;

  for (gsize i = 0; table != NULL && i < count; i++)
    visible[i] &= table[ids[i]];

  for (guint r = 0; r < self->n_ranges; r++)
    {
      const Range range = self->ranges[r];

      for (gsize i = 0; i < count; i++) /* vectorised */
        visible[i] &= ~(ids[i] - range.first <= range.extent ? range.cleared : 0);
    }
}
