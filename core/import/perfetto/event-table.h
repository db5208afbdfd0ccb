/* The ftrace events that Perfetto has a message for. A file does not describe them,
 * so the table is generated from perfetto-events.tsv. */

#pragma once

#include <glib.h>

/* How a field of an event's message is to be read. */
typedef enum
{
  THR_PERFETTO_INT32,
  THR_PERFETTO_UINT32,
  THR_PERFETTO_INT64,
  THR_PERFETTO_UINT64,
  THR_PERFETTO_STRING,
  THR_PERFETTO_BYTES,
  THR_PERFETTO_SYMBOL,  /* an index into the kernel symbols of the packet's sequence */
  THR_PERFETTO_NUMBERS, /* a repeated uint64 */
} ThrPerfettoEncoding;

typedef struct
{
  const char *name;
  guint32 number;
  ThrPerfettoEncoding encoding;
} ThrPerfettoTableField;

typedef struct
{
  const char *system; /* empty if it has none */
  const char *name;   /* NULL for a number that is not in use */
  guint first_field;  /* in thr_perfetto_table_fields */
  guint n_fields;
} ThrPerfettoTableEvent;

/* The compiler refuses the generated table if it outgrows this. */
#define THR_PERFETTO_TABLE_SIZE 1024

/* By the event's field number in FtraceEvent. */
extern const ThrPerfettoTableEvent thr_perfetto_table_events[THR_PERFETTO_TABLE_SIZE];
extern const ThrPerfettoTableField thr_perfetto_table_fields[];

/* What the bytes of a record are. */
typedef enum
{
  THR_PERFETTO_LAYOUT_MESSAGE, /* protobuf; a field's `offset` is its number, and `size` its encoding */
  THR_PERFETTO_LAYOUT_SWITCH,  /* ThrPerfettoSwitch */
  THR_PERFETTO_LAYOUT_WAKEUP,  /* ThrPerfettoWakeup */
  THR_PERFETTO_LAYOUT_SAMPLE,  /* ThrPerfettoSample */
} ThrPerfettoLayout;

/* The ThrField for a member of the struct that is a layout's record. */
#define THR_PERFETTO_FIELD(field_name, field_kind, type, member)                                             \
  {                                                                                                          \
    .name = field_name, .kind = field_kind, .storage = THR_STORAGE_FIXED, .offset = offsetof (type, member), \
    .size = G_SIZEOF_MEMBER (type, member), .is_signed = TRUE, .big_endian = G_BYTE_ORDER == G_BIG_ENDIAN    \
  }
