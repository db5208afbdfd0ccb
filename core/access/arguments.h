/* The arguments of a slice: what its first and its last event say, as one JSON object. */

#pragma once

#include "core/access/column.h"
#include "core/model/json.h"

/* Those of the end are added to those of the start: objects merge, and otherwise the end wins. An address is
 * a string in hex. The object is empty if the slice's class has no arguments. It moves @cursor. */
void thr_slice_write_arguments (ThrSliceRef slice, ThrEntryCursor *cursor, ThrJson *json, const char *key);

/* Calls @func for the first @limit plain values in them, with names such as "size.planes[1]". Returns
 * whether those are all. */
typedef void (*ThrArgumentFunc) (ThrText name, ThrText value, gpointer data);
gboolean thr_slice_foreach_argument (ThrTrace *trace,
                                     ThrSliceRef slice,
                                     guint limit,
                                     ThrArgumentFunc func,
                                     gpointer data);

/* The field @name of the event that began @slice. The value lasts until @cursor is next used. */
ThrValue thr_slice_get_field (const ThrSlice *slice, ThrEntryCursor *cursor, const char *name);

/* How long its thread ran in it, as a program has measured that; or -1. */
ThrTime thr_slice_get_cpu_time (const ThrSlice *slice, ThrEntryCursor *cursor);
