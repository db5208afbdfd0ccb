/* Says where one CPU lost events, from its pages and its statistics together.
 *
 * A ring buffer loses events only between two pages, in one of three ways:
 *
 * - An overrun overwrites the oldest page. The next page to be read has a flag, and the count if it
 *   has room. An overrun that no flag accounts for lies before the file's first page, where another
 *   reader took the flag, or after its last.
 * - If it may not overwrite, it drops events from when its last page is full until a reader frees one.
 *   No page has a flag. Where nothing was read while recording, that is after the events that it held;
 *   otherwise it may be after any page.
 * - A commit overrun likewise leaves no flag, but needs no reader, so it may be after any page.
 *
 * Each place where events may be missing is a gap. Where the statistics count the events of several
 * gaps together, the last of them has the count. */

#pragma once

#include "core/import/dat/layout.h"
#include "core/import/stream-writer.h"

typedef struct
{
  ThrDatStatistics statistics; /* `n_overrun` is what no page has yet been seen to count */
  guint64 n_uncounted_flags;
  guint64 n_events; /* in the pages so far; the caller counts them */
} ThrDatLossFinder;

/* Until this is FALSE or the pages end, show them to thr_dat_loss_finder_survey(), before all else. */
static inline gboolean
thr_dat_loss_finder_needs_survey (const ThrDatLossFinder *self)
{
  return self->statistics.n_overrun > 0;
}

void thr_dat_loss_finder_survey (ThrDatLossFinder *self, ThrDatPage page);

/* These add the gaps that lie before the first page, before @page, and after the last. */
void thr_dat_loss_finder_begin (const ThrDatLossFinder *self, ThrStreamWriter *stream);
void thr_dat_loss_finder_enter_page (ThrDatLossFinder *self, ThrDatPage page, ThrStreamWriter *stream);
void thr_dat_loss_finder_end (const ThrDatLossFinder *self, ThrStreamWriter *stream);
