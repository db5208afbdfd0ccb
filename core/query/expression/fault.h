/* Something wrong with an expression, and where. */

#pragma once

#include <glib.h>

typedef enum
{
  THR_FAULT_SYNTAX,
  THR_FAULT_UNKNOWN_EVENT, /* one of its event patterns names nothing in the trace */
  THR_FAULT_UNKNOWN_FIELD, /* no type that it names has the field */
} ThrFaultKind;

typedef struct
{
  ThrFaultKind kind;
  gsize start, end; /* bytes of the expression's text; equal where something is missing */
  char *message;    /* printable */
} ThrFault;

/* An empty array that owns its ThrFault. */
GArray *thr_faults_new (void);

void thr_faults_add (GArray *faults, ThrFaultKind kind, gsize start, gsize end, const char *format, ...)
    G_GNUC_PRINTF (5, 6);

/* Adds a syntax fault and evaluates to FALSE, like thr_fail(). */
#define thr_fail_syntax(faults, start, end, ...)                                                             \
  (thr_faults_add ((faults), THR_FAULT_SYNTAX, (start), (end), __VA_ARGS__), FALSE)

/* "“TEXT”, column 15: MESSAGE", for where the place cannot be marked in @text itself. */
char *thr_fault_format (const ThrFault *self, const char *text);
