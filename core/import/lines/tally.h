/* Counts one kind of fault in a text, to give one warning for all of them. */

#pragma once

#include "core/import/builder.h"

/* Start from all zeros. */
typedef struct
{
  guint64 count;
  guint64 first_offset;
} ThrTextTally;

static inline void
thr_text_tally_add (ThrTextTally *self, guint64 offset, guint64 count)
{
  if (self->count == 0)
    self->first_offset = offset;
  self->count += count;
}

/* Warns that this many lines of @text could not be read, unless it is none. */
void thr_text_tally_report_unreadable (const ThrTextTally *self,
                                       ThrInput *text,
                                       ThrBuilder *builder,
                                       GCancellable *cancellable);
