/* Finds the data in a systrace page, after the megabytes of its viewer. */

#pragma once

#include "core/import/builder.h"
#include "core/import/lines/chunks.h"

/* The output of `ps` that systrace puts in a page: a table of processes, and one of threads. */
void thr_text_read_process_dump (ThrText text, ThrBuilder *builder);

/* ftrace text inside a string: JSON's "systemTraceEvents", or the JavaScript variable of
 * old systrace pages. It can be gigabytes, so it is not for a JSON library. */

/* Finds the string, and sets *@text to its content, or to NULL if @range has none. */
gboolean thr_text_unquote (const ThrTextRange *range,
                           ThrInput **text,
                           gboolean *is_cut,
                           GCancellable *cancellable,
                           GError **error);

/* What `atrace -z` writes: a line "TRACE:", and then the kernel's text as a zlib stream. */

/* Whether the text that begins with @head is that. */
gboolean thr_atrace_is_compressed (ThrText head);

/* Inflates @range, which begins with @head. A stream that stops early gives its whole
 * lines, which end at *@end, and a warning. */
ThrInput *thr_atrace_inflate (const ThrTextRange *range,
                              ThrText head,
                              guint64 *end,
                              ThrBuilder *builder,
                              GCancellable *cancellable,
                              GError **error);

typedef struct
{
  GArray *traces;        /* ThrTextRange: ftrace text */
  GArray *process_dumps; /* ThrTextRange */
  gboolean has_other_events;
  gboolean is_cut;
} ThrSystracePage;

/* Whether the text that begins with @head is a web page. */
gboolean thr_systrace_is_page (ThrText head);

void thr_systrace_page_init (ThrSystracePage *self);
void thr_systrace_page_clear (ThrSystracePage *self);

/* Adds the blocks of the page in @range. */
gboolean
thr_systrace_page_read (ThrSystracePage *self, ThrTextRange range, GCancellable *cancellable, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrSystracePage, thr_systrace_page_clear)
