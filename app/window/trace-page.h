/* Everything in a window that belongs to one open trace: its document and view state,
 * the filter bar, the graph, the tabs and the side pane, their actions and their
 * dialogs. Opening another file replaces the page. Reloading, appending and changing an offset
 * swap its trace.
 *
 * Signals:
 *   opened (ThrSession *)       it shows what that session opened, at first or after a swap
 *   open-wanted (ThrSession *)  for the window to open
 *   failed (message)            for the window to show */

#pragma once

#include "core/session/session.h"
#include "ui/document.h"
#include "ui/history.h"
#include "ui/tabs/tab-pane.h"
#include "ui/view-state.h"
#include "ui/widgets/banner.h"

#include <gtk/gtk.h>

#define THR_TYPE_TRACE_PAGE (thr_trace_page_get_type ())
G_DECLARE_FINAL_TYPE (ThrTracePage, thr_trace_page, THR, TRACE_PAGE, GtkBox)

/* The views of @visibility, to which it takes a reference. Add the features, and then call
 * thr_trace_page_show(). */
ThrTracePage *thr_trace_page_new (ThrVisibility *visibility);

/* Swaps in @visibility, unless the page was made with it, and restores the work of @session. */
void thr_trace_page_show (ThrTracePage *self, ThrSession *session, ThrVisibility *visibility);

/* Likewise, for more of the trace whose start it shows. What the user has done meanwhile stays. */
void thr_trace_page_show_more (ThrTracePage *self, ThrSession *session, ThrVisibility *visibility);

/* For a page that shows only the start of its trace: a sentence that says so, and a banner that stays. */
char *thr_trace_page_describe_part (ThrTracePage *self);
void thr_trace_page_give_up_on_rest (ThrTracePage *self);

/* Whether @trace needs the same views as the present one, so that it can be swapped in. */
gboolean thr_trace_page_can_show (ThrTracePage *self, const ThrTrace *trace);

/* Standard input and pipes can be read only once. */
gboolean thr_trace_page_can_reload (ThrTracePage *self);

/* Has the window open @session and swap it in. Its workspace is the page's own, perhaps edited. */
void thr_trace_page_reopen (ThrTracePage *self, ThrSession *session);

/* All that the page shows. Saving, reloading and changing the files all start from this. */
ThrWorkspace *thr_trace_page_capture (ThrTracePage *self);

/* Where Save writes: a workspace of our own that was opened or saved without fault. May be NULL. */
const char *thr_trace_page_get_workspace_path (ThrTracePage *self);

/* Takes that path, and the checksum of its file, from @workspace. */
void thr_trace_page_set_origin (ThrTracePage *self, const ThrWorkspace *workspace);

/* For a page of a.dat, "a" followed by @suffix. */
char *thr_trace_page_suggest_name (ThrTracePage *self, const char *suffix);

/* How a job ended: @success as a toast, or @error in the window's banner, unless it was cancelled. */
void thr_trace_page_show_outcome (ThrTracePage *self, const char *success, const GError *error);

/* All of these belong to the page. */
ThrDocument *thr_trace_page_get_document (ThrTracePage *self);
ThrTrace *thr_trace_page_get_trace (ThrTracePage *self);
ThrVisibility *thr_trace_page_get_visibility (ThrTracePage *self);
ThrViewState *thr_trace_page_get_view_state (ThrTracePage *self);
ThrHistory *thr_trace_page_get_history (ThrTracePage *self);
const GArray *thr_trace_page_get_files (ThrTracePage *self); /* ThrSavedFile */
GtkWidget *thr_trace_page_get_filter_bar (ThrTracePage *self);
GtkWidget *thr_trace_page_get_filters (ThrTracePage *self);
GtkWidget *thr_trace_page_get_graph (ThrTracePage *self);
ThrTabPane *thr_trace_page_get_tabs (ThrTracePage *self);
GtkWidget *thr_trace_page_get_details (ThrTracePage *self);

/* FALSE for folded stacks, which have only a flame graph. */
gboolean thr_trace_page_has_timeline (ThrTracePage *self);

/* From marker to marker, and then it returns TRUE, or else what is on screen. @to is not included. */
gboolean thr_trace_page_get_chosen_range (ThrTracePage *self, ThrTime *from, ThrTime *to);

/* The window offers these as win.*, for as long as it shows the page. They are all
 * added before the page is first shown. */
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
