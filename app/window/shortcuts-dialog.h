/* Lists every key, and searches them. GtkShortcutsWindow neither scrolls nor wraps, so it
 * does not fit a small screen. */

#pragma once

#include <adwaita.h>

#define THR_TYPE_SHORTCUTS_DIALOG (thr_shortcuts_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrShortcutsDialog, thr_shortcuts_dialog, THR, SHORTCUTS_DIALOG, AdwWindow)

/* @parent may be NULL. */
GtkWindow *thr_shortcuts_dialog_new (GtkWindow *parent);
