/* The error domain, and putting a file's name before a message. */

#include "core/base/error.h"

#include "core/base/text.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

GQuark
thr_error_quark (void)
{
  return g_quark_from_static_string ("thr-error");
}

char *
thr_format_file_message (const char *path, const char *message)
{
  g_autofree char *text =
      g_strconcat (g_str_equal (path, "-") ? _ ("standard input") : path, ": ", message, NULL);

  return thr_text_to_printable (thr_text_from_string (text));
}

void
thr_error_name_file (GError **error, const char *path)
{
  g_autofree char *message = NULL;

  if (error == NULL || *error == NULL || g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  message = (*error)->message;
  (*error)->message = thr_format_file_message (path, message);
}
