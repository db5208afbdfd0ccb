/* Counts what is wrong with a text as it is read, to give one warning for each kind. */

#pragma once

#include "core/import/builder.h"

typedef struct
{
  guint64 count;
  guint64 first_offset;
} ThrTextTally;

/* Start from all zeros. */
typedef struct
{
  ThrTextTally unreadable_lines;
  ThrTextTally cut_events;
  guint64 n_overwritten;
  gboolean has_late_start;
  gboolean lacks_times;
} ThrTextProblems;

static inline void
thr_text_tally_add (ThrTextTally *self, guint64 offset, guint64 count)
{
  if (self->count == 0)
    self->first_offset = offset;
  self->count += count;
}

/* Offsets are those of @text. */
void thr_text_problems_report (const ThrTextProblems *self,
                               ThrInput *text,
                               ThrBuilder *builder,
                               GCancellable *cancellable);
