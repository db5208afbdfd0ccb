/* Turns the flags of pages and the counts of statistics into gaps. */

#include "core/import/dat/loss-finder.h"

void
thr_dat_loss_finder_survey (ThrDatLossFinder *self, ThrDatPage page)
{
  self->statistics.n_overrun -= MIN (page.n_lost, self->statistics.n_overrun);
  self->n_uncounted_flags += page.follows_loss && page.n_lost == 0;
}

static gboolean
has_unflagged_overrun (const ThrDatLossFinder *self)
{
  return self->statistics.n_overrun > 0 && self->n_uncounted_flags == 0;
}

/* Where nothing had been read, the pages hold the newest events, so an overrun was before them. */
static gboolean
was_read (const ThrDatLossFinder *self)
{
  return self->statistics.n_read > 0;
}

void
thr_dat_loss_finder_begin (const ThrDatLossFinder *self, ThrStreamWriter *stream)
{
  if (has_unflagged_overrun (self))
    thr_stream_writer_add_gap (stream, was_read (self) ? 0 : self->statistics.n_overrun);
}

static gboolean
may_have_refused_events (const ThrDatLossFinder *self)
{
  const ThrDatStatistics *statistics = &self->statistics;

  return statistics->n_commit_overruns > 0
         || (statistics->n_dropped > 0 && (was_read (self) || self->n_events >= statistics->n_entries));
}

void
thr_dat_loss_finder_enter_page (ThrDatLossFinder *self, ThrDatPage page, ThrStreamWriter *stream)
{
  guint64 n_lost = page.n_lost;

  if (page.follows_loss && n_lost == 0 && self->n_uncounted_flags > 0 && --self->n_uncounted_flags == 0)
    {
      n_lost = self->statistics.n_overrun;
      self->statistics.n_overrun = 0;
    }

  if (page.follows_loss || (self->n_events > 0 && may_have_refused_events (self)))
    thr_stream_writer_add_gap (stream, n_lost);
}

void
thr_dat_loss_finder_end (const ThrDatLossFinder *self, ThrStreamWriter *stream)
{
  guint64 n_lost = self->statistics.n_dropped + self->statistics.n_commit_overruns;

  if (has_unflagged_overrun (self) && was_read (self))
    n_lost += self->statistics.n_overrun;
  if (n_lost > 0)
    thr_stream_writer_add_gap (stream, n_lost);
}
