/* Short notices on the nearest AdwToastOverlay above a widget, if it has one. Each takes
 * the place of the one before, so that a held key does not queue them up. */

#pragma once

#include <adwaita.h>

/* The message is any text, not markup. The result is borrowed, for adding a button, and may be NULL. */
AdwToast *thr_widget_show_toast (GtkWidget *widget, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Takes away the notice that is shown, if any. */
void thr_toast_overlay_dismiss (AdwToastOverlay *overlay);
