/* Everything that is known of the selected entry, or a page that another view supplies. */

#pragma once

#include "ui/document.h"
#include "ui/view-state.h"

#include <gtk/gtk.h>

#define THR_TYPE_DETAILS (thr_details_get_type ())
G_DECLARE_FINAL_TYPE (ThrDetails, thr_details, THR, DETAILS, GtkWidget)

GtkWidget *thr_details_new (ThrDocument *document, ThrViewState *view_state);

/* Shows @page, such as the details of a span, in place of the entry. It stays until
 * the selection next changes, or this is called with another page or NULL. */
void thr_details_show_page (ThrDetails *self, GtkWidget *page);
