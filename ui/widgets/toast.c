/* Shows one toast at a time. */

#include "ui/widgets/toast.h"

#include "ui/signals.h"
#include "ui/widgets/short-text.h"

#define TOAST_KEY "thr-toast"
#define MAX_TEXT_BYTES 300

static void
on_dismissed (GObject *overlay, AdwToast *toast)
{
  if (g_object_get_data (overlay, TOAST_KEY) == toast)
    g_object_set_data (overlay, TOAST_KEY, NULL);
}

void
thr_toast_overlay_dismiss (AdwToastOverlay *overlay)
{
  AdwToast *toast = g_object_get_data (G_OBJECT (overlay), TOAST_KEY);

  if (toast != NULL)
    adw_toast_dismiss (toast);
}

AdwToast *
thr_widget_show_toast (GtkWidget *widget, const char *format, ...)
{
  GtkWidget *overlay = gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY);
  g_autofree char *markup = NULL;
  g_autofree char *text = NULL;
  g_autofree char *shown = NULL;
  va_list arguments;
  AdwToast *toast;

  if (overlay == NULL)
    return NULL;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  shown = thr_short_text_new (text, MAX_TEXT_BYTES);
  markup = g_markup_escape_text (shown, -1);

  thr_toast_overlay_dismiss (ADW_TOAST_OVERLAY (overlay));
  toast = adw_toast_new (markup);
  g_object_set_data (G_OBJECT (overlay), TOAST_KEY, toast);
  thr_follow (overlay, toast, "dismissed", on_dismissed);
  adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (overlay), toast);
  return toast;
}
