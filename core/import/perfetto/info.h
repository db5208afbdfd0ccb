/* The text of events. A file has no print formats, so we know the kernel's for scheduler
 * events and markers, and write name=value for the rest. */

#pragma once

#include "core/model/record.h"

/* What a schema keeps as `info`; NULL if name=value will do for @type. */
GArray *thr_perfetto_info_compile (const ThrEventType *type);

void thr_perfetto_info_append (const ThrRecord *record, GString *string);
