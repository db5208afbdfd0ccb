/* Prints errors, warnings and notes, each as one line after the program's name. */

#include "app/cli/messages.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

/* Takes @message. Not g_printerr(), which turns UTF-8 into question marks in the C locale. */
static void
print_message (char *message)
{
  g_autofree char *printable = thr_text_to_printable (thr_text_from_string (message));

  fprintf (stderr, THR_CLI_NAME ": %s\n", printable);
  g_free (message);
}

void
thr_cli_warn (const char *message)
{
  print_message (g_strdup_printf (_ ("warning: %s"), message));
}

void
thr_cli_note (const char *message)
{
  print_message (g_strdup_printf (_ ("note: %s"), message));
}

ThrExitStatus
thr_cli_fail_with (ThrExitStatus status, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  print_message (g_strdup_vprintf (format, arguments));
  va_end (arguments);
  return status;
}

ThrExitStatus
thr_cli_fail (const GError *error)
{
  print_message (g_strdup (error->message));
  if (g_error_matches (error, THR_ERROR, THR_ERROR_NO_MEMORY))
    thr_cli_note (_ ("Use --load-from and --load-to to load a part of the trace"));
  return g_error_matches (error, THR_ERROR, THR_ERROR_USAGE) ? THR_EXIT_USAGE : THR_EXIT_FAILED;
}

ThrExitStatus
thr_cli_check_dat_output (const char *path)
{
  if (g_str_equal (path, "-") && isatty (STDOUT_FILENO))
    return thr_cli_fail_usage (_ ("A trace.dat is not text, so it is not written to a terminal"));
  return THR_EXIT_DONE;
}
