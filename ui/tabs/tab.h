/* What a page needs of each tab below the graph. A tab is a widget that follows the document and
 * the view state. It reaches the graph and the other tabs only through the view state.
 *
 * To add one, define a ThrTabClass beside the widget, and list it in tab-pane.c. */

#pragma once

#include "core/session/workspace.h"
#include "ui/tabs/scope.h"

#include <gtk/gtk.h>

typedef struct
{
  const char *name;  /* for the action show-tab, and for workspaces */
  const char *title; /* untranslated */

  /* The tab is on offer while this widget is visible. */
  GtkWidget *(*create) (ThrDocument *document, ThrViewState *view_state, ThrScope *scope);

  /* The rest is optional. */

  /* Adds its commands to @map, whose actions the window offers as "win.". */
  void (*add_actions) (GtkWidget *tab, GActionMap *map);

  /* Goes at the end of the bar of tabs, while this one is shown. It is made before the actions. */
  GtkWidget *(*create_tools) (GtkWidget *tab);

  /* Its part of a workspace. `restore` follows the restoring of the view state. */
  void (*save) (GtkWidget *tab, ThrWorkspace *workspace);
  void (*restore) (GtkWidget *tab, const ThrWorkspace *workspace);

  /* What it does not take from the scope, so that the bar offers no control for that. */
  gboolean ignores_range, ignores_rules;
} ThrTabClass;

extern const ThrTabClass thr_events_tab, thr_findings_tab, thr_latency_tab, thr_slices_tab,
    thr_statistics_tab, thr_flame_tab, thr_compare_tab, thr_pairs_tab;

/* Brings @tab to the front, and gives it the focus. */
static inline void
thr_tab_show (GtkWidget *any_widget, const ThrTabClass *tab)
{
  gtk_widget_activate_action (any_widget, "win.show-tab", "s", tab->name);
}
