/* Writes an expression from a value that the user pointed at. */

#pragma once

#include "core/model/trace.h"

/* `EVENT: FIELD == VALUE`, or with `!=`, for the value that @entry has in its field or
 * marker field @field. It is printable whatever the value. NULL if there is no such value. */
char *thr_expression_compose (ThrTrace *trace, ThrEntryId entry, const char *field, gboolean is_equal);
