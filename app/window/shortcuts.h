/* The keyboard: one table both binds the window's keys and fills Help. */

#pragma once

#include <gtk/gtk.h>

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

/* For people: "Ctrl+O". */
char *thr_shortcut_name_key (const char *accelerator);
