/* Small dense numbers that index a trace's tables. They are not pids, CPU numbers
 * or kernel event ids, and mean nothing in another trace. */

#pragma once

#include <glib.h>

typedef guint32 ThrEntryId;  /* position in time order */
typedef guint32 ThrTaskId;   /* one life of one pid; the idle task has one for each CPU */
typedef guint16 ThrTypeId;   /* an event type */
typedef guint16 ThrStreamId; /* one CPU of one buffer of one file */
typedef guint16 ThrCpuId;    /* one CPU of one file */

#define THR_ENTRY_NONE G_MAXUINT32
#define THR_TASK_NONE G_MAXUINT32

#define THR_MAX_ENTRIES 4000000000u
#define THR_MAX_TYPES G_MAXUINT16
#define THR_MAX_STREAMS G_MAXUINT16
#define THR_MAX_CPUS 8192

/* A file says these once, and may then have them repeated for every event, so longer ones are cut. */
#define THR_MAX_NAME_LENGTH 255    /* of an event, a field or a counter */
#define THR_MAX_SYMBOL_LENGTH 4096 /* of a function, a task or a command line */

/* The pid of an event whose input does not say who logged it. */
#define THR_PID_UNKNOWN (-1)

/* A device's number, as block events give it. */
#define THR_DEVICE_MINOR_BITS 20
#define THR_DEVICE_MAJOR(device) ((guint32) (device) >> THR_DEVICE_MINOR_BITS)
#define THR_DEVICE_MINOR(device) ((guint32) (device) & ((1u << THR_DEVICE_MINOR_BITS) - 1))

typedef struct _ThrEventType ThrEventType;
typedef struct _ThrRecord ThrRecord;
typedef struct _ThrSource ThrSource;
typedef struct _ThrTrace ThrTrace;
