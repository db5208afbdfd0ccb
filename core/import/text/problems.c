/* The warnings about a whole text. */

#include "core/import/text/problems.h"

#include "core/import/common/chunks.h"

#include <glib/gi18n.h>

void
thr_text_problems_report (const ThrTextProblems *self,
                          ThrInput *text,
                          ThrBuilder *builder,
                          GCancellable *cancellable)
{
  unsigned long long n_cut = self->cut_events.count;
  unsigned long long n_overwritten = self->n_overwritten;

  thr_text_tally_report_unreadable (&self->unreadable_lines, text, builder, cancellable);
  if (n_cut > 0)
    thr_builder_warn (
        builder,
        ngettext ("%llu event is longer than %zu KiB, and was cut short: line %llu",
                  "%llu events are longer than %zu KiB, and were cut short; the first is at line %llu",
                  n_cut),
        n_cut, THR_TEXT_MAX_RECORD / 1024,
        (unsigned long long) thr_text_find_line_number (text, self->cut_events.first_offset, cancellable));

  if (n_overwritten > 0)
    thr_builder_warn (builder,
                      ngettext ("The kernel’s buffer was full, and the oldest %llu event was overwritten",
                                "The kernel’s buffer was full, and the oldest %llu events were overwritten",
                                n_overwritten),
                      n_overwritten);
  else if (self->has_late_start)
    thr_builder_warn (builder, _ ("The kernel’s buffer was full, so some CPUs start later than others"));

  if (self->has_files_of_one_name)
    thr_builder_warn (
        builder,
        _ ("It is a report of files that have the same name, so their CPUs and tasks cannot be told apart"));

  if (self->counts_ticks)
    thr_builder_notice (builder,
                        _ ("Its clock counts ticks of no known length, so times and durations have no unit"));
  if (self->lacks_times)
    thr_builder_notice (builder,
                        _ ("It has no times, so calls are laid end to end. Set the tracer’s "
                           "funcgraph-abstime and funcgraph-proc options to record times and tasks"));
}
