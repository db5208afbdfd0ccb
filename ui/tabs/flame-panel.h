/* The Flame Graph tab. It shows the stacks between the markers, or else those in the range
 * that is on screen, and works only while it is itself on screen. Its actions, each after "flame-":
 *
 *   reverse, icicle, functions                      switches
 *   source                                          its state is a position in the list of sources
 *   reset-zoom, copy-name
 *   show-entries, next-entry, previous-entry
 *   export-svg, export-folded                       ask for a path
 *   save-svg (s path), save-folded (s path) */

#pragma once

#include "ui/tabs/tab.h"

#define THR_TYPE_FLAME_PANEL (thr_flame_panel_get_type ())
G_DECLARE_FINAL_TYPE (ThrFlamePanel, thr_flame_panel, THR, FLAME_PANEL, GtkBox)

/* Whether a worker is building, searching or saving for it. */
gboolean thr_flame_panel_is_busy (ThrFlamePanel *self);
