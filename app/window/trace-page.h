/* Everything in a window that belongs to one open trace: its document and view state,
 * the filter bar, the graph, the tabs and the side pane, their actions and their
 * dialogs. Opening or reloading a file replaces the page. */

#pragma once

#include "app/window/open-request.h"
#include "ui/document.h"
#include "ui/history.h"
#include "ui/tabs/tab-pane.h"
#include "ui/view-state.h"
#include "ui/widgets/banner.h"

#include <gtk/gtk.h>

#define THR_EVENTS_TAB "events"

#define THR_TYPE_TRACE_PAGE (thr_trace_page_get_type ())
G_DECLARE_FINAL_TYPE (ThrTracePage, thr_trace_page, THR, TRACE_PAGE, GtkBox)

/* Takes a reference to @visibility, which @request gave. @warnings are strings. */
ThrTracePage *
thr_trace_page_new (ThrVisibility *visibility, const ThrOpenRequest *request, const GPtrArray *warnings);

/* All of these belong to the page. */
ThrDocument *thr_trace_page_get_document (ThrTracePage *self);
ThrTrace *thr_trace_page_get_trace (ThrTracePage *self);
ThrVisibility *thr_trace_page_get_visibility (ThrTracePage *self);
ThrViewState *thr_trace_page_get_view_state (ThrTracePage *self);
ThrHistory *thr_trace_page_get_history (ThrTracePage *self);
const ThrOpenRequest *thr_trace_page_get_inputs (ThrTracePage *self);
GtkWidget *thr_trace_page_get_filter_bar (ThrTracePage *self);
GtkWidget *thr_trace_page_get_graph (ThrTracePage *self);
ThrTabPane *thr_trace_page_get_tabs (ThrTracePage *self);
GtkWidget *thr_trace_page_get_event_list (ThrTracePage *self);
GtkWidget *thr_trace_page_get_details (ThrTracePage *self);

/* FALSE for folded stacks, which have only a flame graph. */
gboolean thr_trace_page_has_timeline (ThrTracePage *self);

/* From marker to marker, and then it returns TRUE, or else what is on screen. @to is not included. */
gboolean thr_trace_page_get_chosen_range (ThrTracePage *self, ThrTime *from, ThrTime *to);

/* The window offers these as win.*, for as long as it shows the page. They are all
 * added while the page is being made. */
GActionMap *thr_trace_page_get_actions (ThrTracePage *self);

/* Their handlers get the page as their data. */
void thr_trace_page_add_actions (ThrTracePage *self, const GActionEntry *entries, gsize n_entries);
void thr_trace_page_enable_action (ThrTracePage *self, const char *name, gboolean enabled);

/* Shows @dialog above the window, in place of any other of that @name. It gets the
 * page's actions as win.*, and closes when the page goes. */
void thr_trace_page_present_dialog (ThrTracePage *self, const char *name, GtkWindow *dialog);

/* NULL unless it is open. */
GtkWindow *thr_trace_page_find_dialog (ThrTracePage *self, const char *name);

/* Below the others. */
void thr_trace_page_add_banner (ThrTracePage *self, ThrBanner *banner);

/* In place of any earlier ones. */
void thr_trace_page_show_warnings (ThrTracePage *self, const GPtrArray *warnings);

/* Offers to reload, if a file is no longer the one that was loaded. */
void thr_trace_page_check_files (ThrTracePage *self);

/* "26,720 events · 4 CPUs · 2.33 s · Linux 6.1" */
char *thr_trace_page_summarize (ThrTracePage *self);
