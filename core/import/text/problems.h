/* Counts what is wrong with a text as it is read, to give one warning for each kind. */

#pragma once

#include "core/import/common/tally.h"

/* Start from all zeros. */
typedef struct
{
  ThrTextTally unreadable_lines;
  ThrTextTally cut_events;
  guint64 n_overwritten;
  gboolean has_late_start;
  gboolean has_files_of_one_name;
  gboolean lacks_times;
  gboolean counts_ticks;
} ThrTextProblems;

/* Offsets are those of @text. */
void thr_text_problems_report (const ThrTextProblems *self,
                               ThrInput *text,
                               ThrBuilder *builder,
                               GCancellable *cancellable);
