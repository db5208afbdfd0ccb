/* The tabs below the graph, under a bar that also holds the tools of the one that is shown. */

#pragma once

#include "ui/tabs/tab.h"

#define THR_TYPE_TAB_PANE (thr_tab_pane_get_type ())
G_DECLARE_FINAL_TYPE (ThrTabPane, thr_tab_pane, THR, TAB_PANE, GtkBox)

/* Makes all the tabs, with their actions in @map and their sections in @details. If @only is not
 * NULL it makes just that one, and shows no bar. */
void thr_tab_pane_fill (ThrTabPane *self,
                        const ThrTabClass *only,
                        ThrDocument *document,
                        ThrViewState *view_state,

                        GActionMap *map);

/* The widget of the tab, or NULL. */
GtkWidget *thr_tab_pane_find (ThrTabPane *self, const char *name);

/* Returns FALSE if no such tab is on offer. */
gboolean thr_tab_pane_show (ThrTabPane *self, const char *name);

/* The name of the tab. */
const char *thr_tab_pane_get_shown (ThrTabPane *self);

/* Each tab's part, and which is shown. One that is not on offer yet is shown when it is. */
void thr_tab_pane_save (ThrTabPane *self, ThrWorkspace *workspace);
void thr_tab_pane_restore (ThrTabPane *self, const ThrWorkspace *workspace);
