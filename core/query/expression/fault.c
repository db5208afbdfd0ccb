/* Words the faults of expressions. */

#include "core/query/expression/fault.h"

#include "core/base/text.h"

#include <glib/gi18n.h>

#define MAX_QUOTED_BYTES 200

static void
fault_clear (gpointer data)
{
  g_free (((ThrFault *) data)->message);
}

GArray *
thr_faults_new (void)
{
  GArray *faults = g_array_new (FALSE, FALSE, sizeof (ThrFault));

  g_array_set_clear_func (faults, fault_clear);
  return faults;
}

void
thr_faults_add (GArray *faults, ThrFaultKind kind, gsize start, gsize end, const char *format, ...)
{
  ThrFault fault = { kind, start, end };
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  fault.message = thr_text_to_printable (thr_text_from_string (message));
  g_array_append_val (faults, fault);
}

char *
thr_fault_format (const ThrFault *self, const char *text)
{
  gsize length = strlen (text);
  g_autofree char *quoted = thr_text_to_printable ((ThrText){ text, MIN (length, MAX_QUOTED_BYTES) });
  g_autofree char *before = g_utf8_make_valid (text, (gssize) self->start);

  /* Translators: an expression, “…” if it was cut, a position in it, and what is wrong there. */
  return g_strdup_printf (_ ("“%s%s”, column %ld: %s"), quoted, length > MAX_QUOTED_BYTES ? "…" : "",
                          g_utf8_strlen (before, -1) + 1, self->message);
}
