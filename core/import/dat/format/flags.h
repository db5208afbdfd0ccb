/* The context in which an event was logged, from the header that every record has. */

#pragma once

#include "core/model/record.h"

/* The ThrSourceClass functions of the same names. They need no format. */
void thr_dat_append_flags (const ThrRecord *record, GString *string);
ThrContext thr_dat_get_context (const ThrRecord *record);
