/* The names that could stand where the user is typing an expression. */

#pragma once

#include "core/access/field-catalog.h"

#define THR_MAX_SUGGESTIONS 50

typedef struct
{
  char *name;       /* printable, and spelled as an expression needs it */
  const char *note; /* an event's system, or what an own field means; may be NULL */
} ThrSuggestion;

typedef struct
{
  gsize start, end;    /* the bytes that a suggestion replaces */
  gboolean is_event;   /* the suggestions are events, not fields */
  GArray *suggestions; /* ThrSuggestion; those that start with what was typed are first */
} ThrCompletion;

/* For the word at byte @cursor of @text, which need not be a whole expression. There are no
 * suggestions inside quotes or where an operator is due. It must not outlive @trace. */
ThrCompletion *
thr_completion_new (const char *text, gsize cursor, const ThrTrace *trace, const ThrFieldCatalog *catalog);
void thr_completion_free (ThrCompletion *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrCompletion, thr_completion_free)
