/* Fields by name alone, whether they are an event's own or in the text of a marker. */

#pragma once

#include "core/model/record.h"
#include "core/model/trace.h"

/* Appends the value, not made printable, and an address as its symbol or in hex. A marker's
 * field comes before one of its event. Returns FALSE if @record has no such value. */
gboolean
thr_named_field_append (const ThrTrace *trace, const ThrRecord *record, const char *name, GString *text);

/* The names that @record has a value for, as strings that the array owns. */
GPtrArray *thr_named_fields_list (const ThrTrace *trace, const ThrRecord *record);
