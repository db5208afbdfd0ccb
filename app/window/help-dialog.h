/* Lists the mouse's gestures, the graph's colours and every key, searches them, and opens the manual.
 * GtkShortcutsWindow neither scrolls nor wraps, so it does not fit a small screen. */

#pragma once

#include <adwaita.h>

#define THR_TYPE_HELP_DIALOG (thr_help_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrHelpDialog, thr_help_dialog, THR, HELP_DIALOG, AdwWindow)

/* @parent may be NULL. */
GtkWindow *thr_help_dialog_new (GtkWindow *parent, gboolean has_only_keys);
