/* Events that the recorder had no message for, which the file itself describes. */

#pragma once

#include "core/import/perfetto/schema.h"

/* The field number in FtraceEvent of the old encoding, and the first of the new. */
#define THR_PERFETTO_OLD_GENERIC 327
#define THR_PERFETTO_FIRST_DESCRIBED 65536

/* The old encoding names the event and each field every time. This writes the event's
 * @signature, and its values as a @message of that schema. FALSE if it is damaged. */
gboolean thr_perfetto_generic_translate (ThrText event, GString *signature, GString *message);

/* The new encoding has descriptors in the bundles. This writes the @signature of one,
 * and returns the event's field number, or 0 if it is damaged. */
guint32 thr_perfetto_generic_describe (ThrText descriptor, GString *signature);
