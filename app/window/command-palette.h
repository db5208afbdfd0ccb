/* Ctrl+P: one entry that finds any command, task, event type, lane or time. */

#pragma once

#include "app/window/trace-page.h"

#include <adwaita.h>

#define THR_TYPE_COMMAND_PALETTE (thr_command_palette_get_type ())
G_DECLARE_FINAL_TYPE (ThrCommandPalette, thr_command_palette, THR, COMMAND_PALETTE, AdwWindow)

/* It activates the actions of @window. @page is NULL if that has none. */
GtkWindow *thr_command_palette_new (GtkApplicationWindow *window, ThrTracePage *page);
