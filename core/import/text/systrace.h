/* Finds the data in a systrace page, after the megabytes of its viewer. */

#pragma once

#include "core/import/common/range.h"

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
