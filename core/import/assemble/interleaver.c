/* Sorts by radix, or copies in turns, whichever has lately been cheaper. */

#include "core/import/assemble/interleaver.h"

#define INDEX_BITS 13
#define MAX_STRETCH_ROWS (1u << INDEX_BITS)
#define MAX_DIGIT_BITS 11
#define MAX_DIGITS 4
#define MAX_STRETCH_BITS (MAX_DIGITS * MAX_DIGIT_BITS)

/* In rows: finding a turn costs about as much as sorting this many, and half a row for each run. */
#define TURN_COST 3
#define MAX_CREDIT 4096
#define TRIAL_SHARE_DIVISOR 64

struct _ThrInterleaver
{
  /* What taking turns has saved lately. Sorting takes over when it is used up, and then
   * grants a little for another trial. */
  gssize credit;

  /* A stretch is 1 << stretch_bits ns long; that follows the density of events. */
  guint stretch_bits;

  /* A key is the time since the start of the stretch, above the row's index in these. */
  guint64 keys[2][MAX_STRETCH_ROWS];
  const ThrRow *rows[MAX_STRETCH_ROWS];

  guint16 counts[1u << MAX_DIGIT_BITS];

  guint n_runs, max_runs;
  gsize *n_in_stretch; /* for each run */
  ThrRowRun *runs;     /* what is left of those that have any rows left */
};

ThrInterleaver *
thr_interleaver_new (void)
{
  ThrInterleaver *self = g_new0 (ThrInterleaver, 1);

  self->stretch_bits = 2 * MAX_DIGIT_BITS;
  return self;
}

void
thr_interleaver_free (ThrInterleaver *self)
{
  g_free (self->runs);
  g_free (self->n_in_stretch);
  g_free (self);
}

/* How many of the sorted @rows are earlier than @time. */
static gsize
rows_count_before (const ThrRow *rows, gsize n_rows, ThrTime time)
{
  gsize low = 0;

  if (n_rows == 0 || rows[0].time >= time)
    return 0;

  while (n_rows > 1)
    {
      gsize half = n_rows / 2;

      low += rows[low + half].time < time ? half : 0;
      n_rows -= half;
    }
  return low + 1;
}

gsize
thr_row_run_count_before (ThrRowRun self, ThrTime time)
{
  return rows_count_before (self.rows, self.n_rows, time);
}

/* The same, but quicker where the answer is small: with many runs, each has few rows in a stretch. */
static gsize
count_leading_rows (const ThrRow *rows, gsize n_rows, ThrTime time)
{
  gsize known = 0;
  gsize step = 16;

  for (; known + step < n_rows && rows[known + step - 1].time < time; step *= 2)
    known += step;
  return known + rows_count_before (rows + known, MIN (step, n_rows - known), time);
}

/* Shortens the stretch from @start until its rows fit, or it is one instant. Returns their number. */
static gsize
measure_stretch (ThrInterleaver *self, ThrTime start)
{
  for (;; self->stretch_bits--)
    {
      ThrTime end = start + ((ThrTime) 1 << self->stretch_bits);
      gsize limit = self->stretch_bits > 0 ? MAX_STRETCH_ROWS + 1 : G_MAXSIZE;
      gsize total = 0;

      for (guint i = 0; i < self->n_runs; i++)
        {
          self->n_in_stretch[i] =
              count_leading_rows (self->runs[i].rows, MIN (self->runs[i].n_rows, limit), end);
          total += self->n_in_stretch[i];
        }

      if (total <= MAX_STRETCH_ROWS || self->stretch_bits == 0)
        return total;
    }
}

static void
sort_by_digit (ThrInterleaver *self, const guint64 *from, guint64 *to, guint n_keys, guint shift, guint bits)
{
  guint mask = (1u << bits) - 1;
  guint total = 0;

  memset (self->counts, 0, sizeof *self->counts << bits);
  for (guint i = 0; i < n_keys; i++)
    self->counts[(from[i] >> shift) & mask]++;

  for (guint digit = 0; digit <= mask; digit++)
    {
      guint count = self->counts[digit];

      self->counts[digit] = total;
      total += count;
    }

  for (guint i = 0; i < n_keys; i++)
    to[self->counts[(from[i] >> shift) & mask]++] = from[i];
}

static void
write_sorted (ThrInterleaver *self, ThrTime start, const ThrRow **sorted)
{
  guint n_digits = (self->stretch_bits + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS;
  guint digit_bits = (self->stretch_bits + n_digits - 1) / n_digits;
  guint n_keys = 0;

  for (guint i = 0; i < self->n_runs; i++)
    {
      const ThrRowRun run = self->runs[i];

      for (const ThrRow *row = run.rows, *end = row + self->n_in_stretch[i]; row < end; row++, n_keys++)
        {
          self->keys[0][n_keys] = (guint64) (row->time - start) << INDEX_BITS | n_keys;
          self->rows[n_keys] = row;
        }
    }

  for (guint digit = 0; digit < n_digits; digit++)
    sort_by_digit (self, self->keys[digit % 2], self->keys[(digit + 1) % 2], n_keys,
                   INDEX_BITS + digit * digit_bits, digit_bits);

  for (guint i = 0; i < n_keys; i++)
    sorted[i] = self->rows[self->keys[n_digits % 2][i] % MAX_STRETCH_ROWS];
}

static void
write_run_after_run (const ThrInterleaver *self, const ThrRow **sorted)
{
  for (guint i = 0; i < self->n_runs; i++)
    for (const ThrRow *row = self->runs[i].rows, *end = row + self->n_in_stretch[i]; row < end; row++)
      *sorted++ = row;
}

/* While one CPU at a time logs many events, copying them in turns beats sorting. Makes the
 * stretch the rows of one run from @start up to the next row of any other, and returns their number. */
static gsize
measure_turn (ThrInterleaver *self, ThrTime start)
{
  ThrTime next = G_MAXINT64;
  guint first = self->n_runs;
  gsize length = 0;

  for (guint i = 0; i < self->n_runs; i++)
    {
      self->n_in_stretch[i] = 0;
      if (first == self->n_runs && self->runs[i].rows->time == start)
        first = i;
      else
        next = MIN (next, self->runs[i].rows->time);
    }

  while (length < MIN (self->runs[first].n_rows, MAX_STRETCH_ROWS)
         && self->runs[first].rows[length].time < next)
    length++;

  /* The first row goes first even in a tie, as its run does. */
  return self->n_in_stretch[first] = MAX (length, 1);
}

/* Drops the stretch's rows, and the runs that this empties. Returns the earliest time left. */
static ThrTime
advance (ThrInterleaver *self)
{
  ThrTime earliest = G_MAXINT64;
  guint n_left = 0;

  for (guint i = 0; i < self->n_runs; i++)
    {
      ThrRowRun run = self->runs[i];

      if (run.n_rows == self->n_in_stretch[i])
        continue;

      run.rows += self->n_in_stretch[i];
      run.n_rows -= self->n_in_stretch[i];
      earliest = MIN (earliest, run.rows->time);
      self->runs[n_left++] = run;
    }

  self->n_runs = n_left;
  return earliest;
}

static gsize
write_turn (ThrInterleaver *self, ThrTime start, const ThrRow **sorted)
{
  gsize n_rows = measure_turn (self, start);

  write_run_after_run (self, sorted);
  self->credit = MIN (self->credit + (gssize) n_rows - (gssize) (TURN_COST + self->n_runs / 2), MAX_CREDIT);
  return n_rows;
}

static gsize
write_stretch (ThrInterleaver *self, ThrTime start, const ThrRow **sorted)
{
  gsize n_rows = measure_stretch (self, start);

  if (self->stretch_bits == 0)
    write_run_after_run (self, sorted);
  else
    write_sorted (self, start, sorted);

  if (n_rows < MAX_STRETCH_ROWS / 3 && self->stretch_bits < MAX_STRETCH_BITS)
    self->stretch_bits++;
  self->credit = n_rows / TRIAL_SHARE_DIVISOR;
  return n_rows;
}

void
thr_interleaver_write (ThrInterleaver *self,
                       const ThrRowRun *runs,
                       guint n_runs,
                       ThrTime from,
                       ThrTime to,
                       const ThrRow **sorted)
{
  if (n_runs > self->max_runs)
    {
      self->max_runs = n_runs;
      self->runs = g_renew (ThrRowRun, self->runs, n_runs);
      self->n_in_stretch = g_renew (gsize, self->n_in_stretch, n_runs);
    }

  self->n_runs = n_runs;
  for (guint i = 0; i < n_runs; i++)
    {
      self->runs[i] = (ThrRowRun){ runs[i].rows, thr_row_run_count_before (runs[i], to) };
      self->n_in_stretch[i] = thr_row_run_count_before (self->runs[i], from);
      sorted += self->n_in_stretch[i];
    }

  for (ThrTime start = advance (self); self->n_runs > 0; start = advance (self))
    sorted += self->credit > 0 ? write_turn (self, start, sorted) : write_stretch (self, start, sorted);
}
