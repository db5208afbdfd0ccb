/* Everything that is known of the selected entry, below any sections that other views add. */

#pragma once

#include "ui/document.h"
#include "ui/view-state.h"

#include <gtk/gtk.h>

#define THR_TYPE_DETAILS (thr_details_get_type ())
G_DECLARE_FINAL_TYPE (ThrDetails, thr_details, THR, DETAILS, GtkWidget)

GtkWidget *thr_details_new (ThrDocument *document, ThrViewState *view_state);

/* Puts @section, such as the details of a span, above the entry. It should be visible
 * only while it has something to say. */
void thr_details_add_section (ThrDetails *self, GtkWidget *section);
