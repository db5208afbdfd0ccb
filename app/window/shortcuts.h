/* The keyboard: one table both binds the window's keys and fills the shortcuts dialog. */

#pragma once

#include <adwaita.h>

typedef struct
{
  const char *title;  /* to be translated */
  const char *keys;   /* accelerators, separated by spaces; NULL makes the title that of a group */
  const char *action; /* a detailed name, or NULL if a view binds the keys itself */
} ThrShortcut;

/* It starts with a group, and ends with a NULL title. */
extern const ThrShortcut thr_shortcuts[];

/* The focused widget gets each key first, so Ctrl+Z in an entry undoes typing. */
void thr_shortcuts_install (GtkWidget *window);

/* Lists every key, and searches them. GtkShortcutsWindow neither scrolls nor wraps, so it
 * does not fit a small screen. */

#define THR_TYPE_SHORTCUTS_DIALOG (thr_shortcuts_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrShortcutsDialog, thr_shortcuts_dialog, THR, SHORTCUTS_DIALOG, AdwWindow)

/* @parent may be NULL. */
GtkWindow *thr_shortcuts_dialog_new (GtkWindow *parent);
