/* The Flame Graph tab. It shows the stacks between the markers, or else those in the range
 * that is on screen, and works only while it is itself on screen.
 *
 * Signals:
 *   entry-selected (guint number, guint count)  it has selected one of a frame's entries;
 *                                               the first is number 1 */

#pragma once

#include "ui/document.h"
#include "ui/view-state.h"

#include <gtk/gtk.h>

#define THR_TYPE_FLAME_PANEL (thr_flame_panel_get_type ())
G_DECLARE_FINAL_TYPE (ThrFlamePanel, thr_flame_panel, THR, FLAME_PANEL, GtkBox)

GtkWidget *thr_flame_panel_new (ThrDocument *document, ThrViewState *view_state);

/* Adds these, each after "flame-", for the window to offer as "win.":
 *
 *   reverse, icicle, functions                      switches
 *   source                                          its state is a position in the list of sources
 *   reset-zoom, copy-name
 *   show-entries, next-entry, previous-entry
 *   export-svg, export-folded                       ask for a path
 *   save-svg (s path), save-folded (s path) */
void thr_flame_panel_add_actions (ThrFlamePanel *self, GActionMap *map);

/* Whether a worker is building, searching or saving for it. */
gboolean thr_flame_panel_is_busy (ThrFlamePanel *self);
