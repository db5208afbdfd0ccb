/* The text that programs write to trace_marker. */

#pragma once

#include "core/model/value.h"

/* Whether @symbol is tracing_mark_write, with any suffix that a compiler or an
 * offset adds to it. */
gboolean thr_marker_is_symbol (ThrText symbol);

/* Splits `name: key=value ...`. Returns FALSE for any other text. */
gboolean thr_marker_split (ThrText text, ThrText *name, ThrText *fields);

/* Removes the first field from @fields. A value runs up to the next ` key=`. */
gboolean thr_marker_next_field (ThrText *fields, ThrText *key, ThrValue *value);

/* The value of the field @key of a whole marker text, if it has one. */
ThrValue thr_marker_get_field (ThrText text, ThrText key);
