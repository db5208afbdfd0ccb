/* Help with menus that are built from a trace. */

#pragma once

#include <gio/gio.h>

/* Any text as a label: printable, short, and with no mnemonic. */
char *thr_menu_label_new (const char *text);

/* @format and what follows give the action's target, as for g_variant_new(). */
void thr_menu_append_target (GMenu *menu, const char *label, const char *action, const char *format, ...);
