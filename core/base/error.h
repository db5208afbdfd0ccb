/* The error domain of everything in core. */

#pragma once

#include <glib.h>

#define THR_ERROR (thr_error_quark ())

typedef enum
{
  THR_ERROR_UNKNOWN_FORMAT, /* not a trace that we know */
  THR_ERROR_UNSUPPORTED,    /* a trace, of a version or kind that we cannot read */
  THR_ERROR_TRUNCATED,
  THR_ERROR_DAMAGED,
  THR_ERROR_LIMIT,     /* past a documented limit */
  THR_ERROR_NO_MEMORY, /* nor room on disk, for what may go there */
  THR_ERROR_USAGE,     /* a bad option, value or expression */
  THR_ERROR_IS_INPUT,  /* an output would be written over what it is made from */
  THR_ERROR_CHANGED,   /* a file was rewritten or cut after it was opened */
} ThrError;

GQuark thr_error_quark (void);

/* Sets @error and evaluates to FALSE, for `return thr_fail (...)`. A macro, so
 * that compilers and analysers see the result. */
#define thr_fail(error, code, ...) (g_set_error ((error), THR_ERROR, (code), __VA_ARGS__), FALSE)

/* "PATH: MESSAGE", made printable. */
char *thr_format_file_message (const char *path, const char *message);

/* Does that to the message of @error, if it is set and is not a cancellation. */
void thr_error_name_file (GError **error, const char *path);
