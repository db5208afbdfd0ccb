/* LTTng has names and numbers of its own for some of what the kernel reports. These give the kernel's. */

#pragma once

#include <glib.h>

/* Sets @system if the name tells it. */
char *thr_lttng_translate_event (const char *name, const char **system);

typedef enum
{
  THR_LTTNG_PLAIN,
  THR_LTTNG_PRIORITY,
  THR_LTTNG_STATE,   /* these two become letters */
  THR_LTTNG_REQUEST, /* of the block layer */
} ThrLttngMeaning;

/* @event is the kernel's name. */
const char *thr_lttng_translate_field (const char *event, const char *name, ThrLttngMeaning *meaning);

/* LTTng counts from the first priority that is not a real-time one. */
#define THR_LTTNG_PRIORITY_OFFSET 100

typedef struct
{
  gboolean is_before_4_14; /* the kernel, which renumbered its states then */
  gboolean has_raw_states; /* the tracer's, and not those that the kernel reports */
} ThrLttngVersions;

const char *thr_lttng_name_state (ThrLttngVersions versions, guint64 state);
void thr_lttng_append_request (GString *letters, guint64 flags);
