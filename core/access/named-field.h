/* Fields by name alone, whether they are an event's own or in the text of a marker.
 * To read one from many entries of a type, see expression/field-ref.h. */

#pragma once

#include "core/model/record.h"
#include "core/model/trace.h"

/* What was written to trace_marker, for a `print` event. */
static inline ThrText
thr_record_get_marker_text (const ThrRecord *self)
{
  return thr_record_get_string (self, self->type->keys[THR_KEY_DETAIL]);
}

/* A marker's field comes before one of its event. @address is set to the event's field
 * if the value is an address, and else to NULL. */
ThrValue thr_named_field_read (const ThrTrace *trace,
                               const ThrRecord *record,
                               const char *name,
                               const ThrField **address);

/* Appends that value, not made printable, and an address as its symbol or in hex. Returns
 * FALSE if there is none. */
gboolean
thr_named_field_append (const ThrTrace *trace, const ThrRecord *record, const char *name, GString *text);

/* The names that @record has a value for, as strings that the array owns. */
GPtrArray *thr_named_fields_list (const ThrTrace *trace, const ThrRecord *record);
