/* The warning about unreadable lines, which every text format gives. */

#include "core/import/lines/tally.h"

#include "core/import/lines/chunks.h"

#include <glib/gi18n.h>

void
thr_text_tally_report_unreadable (const ThrTextTally *self,
                                  ThrInput *text,
                                  ThrBuilder *builder,
                                  GCancellable *cancellable)
{
  unsigned long long count = self->count;

  if (count > 0)
    thr_builder_warn (
        builder,
        ngettext ("%llu line could not be read, and was left out: line %llu",
                  "%llu lines could not be read, and were left out; the first is line %llu", count),
        count, (unsigned long long) thr_text_find_line_number (text, self->first_offset, cancellable));
}
