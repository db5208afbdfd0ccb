/* The events in which Android's drivers say what programs say in atrace markers. */

#pragma once

#include "core/model/record.h"

/* Appends the marker, such as `B|311|commit`, which is also the kernel's text for the event.
 * Returns FALSE, with nothing appended, for any other event. */
gboolean thr_perfetto_append_driver_text (const ThrRecord *record, GString *string);
