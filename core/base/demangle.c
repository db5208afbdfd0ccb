/* Calls libiberty's demanglers, in the forms that hand over their text piece by piece. */

#include "core/base/demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

/* Back references let a short symbol stand for gigabytes. */
#define MAX_SYMBOL_BYTES 1024
#define MAX_NAME_BYTES 4096

typedef struct
{
  GString *name;
  jmp_buf too_long;
} Output;

/* The library has no other way to stop. These forms keep their state on the stack, so they can be left. */
static void
append_piece (const char *piece, size_t length, void *data)
{
  Output *output = data;

  if (output->name->len + length > MAX_NAME_BYTES)
    longjmp (output->too_long, 1);
  g_string_append_len (output->name, piece, (gssize) length);
}

/* Rust's older symbols are valid C++ too, so it goes first. */
static gboolean
demangle (const char *symbol, Output *output)
{
  if (setjmp (output->too_long) != 0)
    return FALSE;
  if (rust_demangle_callback (symbol, DMGL_NO_OPTS, append_piece, output))
    return TRUE;
  g_string_truncate (output->name, 0);
  return cplus_demangle_v3_callback (symbol, DMGL_NO_OPTS, append_piece, output);
}

char *
thr_demangle (ThrText symbol)
{
  g_autofree char *mangled = NULL;
  gboolean is_demangled;
  Output output;

  if (symbol.length > MAX_SYMBOL_BYTES
      || !(thr_text_has_prefix (symbol, THR_TEXT ("_Z")) || thr_text_has_prefix (symbol, THR_TEXT ("_R"))))
    return NULL;

  mangled = g_strndup (symbol.data, symbol.length);
  mangled[strcspn (mangled, "+@ ")] = '\0';
  output.name = g_string_new (NULL);
  is_demangled = demangle (mangled, &output);
  thr_string_append (output.name, thr_text_skip (symbol, strlen (mangled)));
  return g_string_free (output.name, !is_demangled);
}
