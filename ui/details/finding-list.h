/* Findings, each with a button that leads to it. It looks for them on a worker, and only while it is on
 * screen. */

#pragma once

#include "ui/view-state.h"

#include <gtk/gtk.h>

#define THR_TYPE_FINDING_LIST (thr_finding_list_get_type ())
G_DECLARE_FINAL_TYPE (ThrFindingList, thr_finding_list, THR, FINDING_LIST, GtkBox)

/* It starts with the whole trace. A brief one shows only the first, and says nothing if there is none. */
ThrFindingList *thr_finding_list_new (ThrDocument *document, ThrViewState *view_state, gboolean is_brief);

/* @filter chooses the tasks, and may be NULL. Unless @advice is NULL, that is shown instead. */
void thr_finding_list_set_scope (ThrFindingList *self,
                                 ThrTime from,
                                 ThrTime to,
                                 ThrFilter *filter,
                                 const char *advice);
