/* The part of an expression before its colon: names, globs or regexes of event types. */

#pragma once

#include "core/model/event-type.h"

typedef struct
{
  char *text;
  gsize start, end; /* in the expression */

  /* Only for a pattern with `.*` in it. Without a slash, `name` also serves for the system. */
  GRegex *system, *name;
} ThrEventPattern;

/* The offset of the colon that ends the events of the expression @text, or -1. */
gssize thr_event_patterns_find_end (const char *text);

/* A new array that owns the ThrEventPattern of the first @length bytes of @text, or NULL
 * after adding to @faults. */
GArray *thr_event_patterns_parse (const char *text, gsize length, GArray *faults);

gboolean thr_event_pattern_matches (const ThrEventPattern *self, const ThrEventType *type);

/* Appends a pattern for @type, with its system if @with_system and it has one. */
void thr_event_pattern_append (GString *string, const ThrEventType *type, gboolean with_system);
