/* Named tabs under a bar, which also holds the tools of the one that is shown. */

#pragma once

#include <gtk/gtk.h>

#define THR_TYPE_TAB_PANE (thr_tab_pane_get_type ())
G_DECLARE_FINAL_TYPE (ThrTabPane, thr_tab_pane, THR, TAB_PANE, GtkBox)

/* After the others. It is offered while @child is visible. */
void thr_tab_pane_add (ThrTabPane *self, GtkWidget *child, const char *name, const char *title);

/* Puts @tools at the end of the bar, for while the tab called @name is shown. */
void thr_tab_pane_add_tools (ThrTabPane *self, const char *name, GtkWidget *tools);

/* The child of the tab, or NULL. */
GtkWidget *thr_tab_pane_find (ThrTabPane *self, const char *name);

/* Returns FALSE if no such tab is on offer. */
gboolean thr_tab_pane_show (ThrTabPane *self, const char *name);

/* Shows it as soon as it is on offer. */
void thr_tab_pane_await (ThrTabPane *self, const char *name);

/* Shows it with no bar and no other tab, for good. */
void thr_tab_pane_show_alone (ThrTabPane *self, const char *name);

/* The name of the tab. */
const char *thr_tab_pane_get_shown (ThrTabPane *self);
