/* The records of a perf.data file, and the attributes that say how they are laid out. */

#pragma once

#include "core/base/reader.h"
#include "core/base/text.h"
#include "core/model/event-type.h"

#include <linux/perf_event.h>

#define THR_PERF_HEADER_SIZE 8

/* A header and the word after it tell any record's length. */
#define THR_PERF_PREFIX_SIZE 16

/* The kinds of record that perf adds to the kernel's. */
enum
{
  THR_PERF_RECORD_ATTR = 64,
  THR_PERF_RECORD_TRACING_DATA = 66,
  THR_PERF_RECORD_BUILD_ID = 67,
  THR_PERF_RECORD_PROCESSOR_TRACE = 71,
  THR_PERF_RECORD_EVENT_UPDATE = 78,
  THR_PERF_RECORD_FEATURE = 80,
  THR_PERF_RECORD_COMPRESSED = 81,
  THR_PERF_RECORD_PADDED_COMPRESSED = 83,
};

typedef struct
{
  guint32 kind;
  guint16 misc, size;
  guint64 length; /* with any data that follows it and that `size` leaves out */
  ThrReader body; /* as much of it as was at hand */
} ThrPerfDataRecord;

/* Reads the record that @bytes begin with. They may end before it does. */
gboolean thr_perf_data_record_parse (ThrPerfDataRecord *self, ThrText bytes, gboolean big_endian);

/* One event that was recorded. */
typedef struct
{
  guint32 kind;
  guint64 config, period;
  guint64 sample_parts, count_parts, branch_parts, user_registers; /* the kernel's masks */
  gboolean has_trailers;                                           /* on the records that are not samples */
  gint32 clock;                                                    /* a clockid_t, or -1 for perf's own */

  char *name; /* or NULL */
  gboolean has_samples;
  const ThrEventType *type;
} ThrPerfAttr;

/* Whether its samples hold a tracepoint's fields. */
static inline gboolean
thr_perf_attr_has_payload (const ThrPerfAttr *self)
{
  return self->kind == PERF_TYPE_TRACEPOINT && self->sample_parts & PERF_SAMPLE_RAW;
}

typedef struct
{
  GPtrArray *all; /* ThrPerfAttr */
  GHashTable *by_id;
} ThrPerfAttrs;

void thr_perf_attrs_init (ThrPerfAttrs *self);
void thr_perf_attrs_clear (ThrPerfAttrs *self);

/* From a perf_event_attr of any age, and an array of the ids that its records have. */
void thr_perf_attrs_add (ThrPerfAttrs *self, ThrReader attr, ThrReader ids);
ThrPerfAttr *thr_perf_attrs_find (const ThrPerfAttrs *self, guint64 id);

/* What the kernel says of any record. */
typedef struct
{
  ThrPerfAttr *attr;
  gint32 pid, tid; /* or THR_PID_UNKNOWN */
  guint32 cpu;     /* these are 0 if `attr` does not have them */
  guint64 time, address, period;
} ThrPerfStamp;

/* Also takes the stamp off the record's `body`. */
gboolean thr_perf_stamp_parse (ThrPerfStamp *self, ThrPerfDataRecord *record, const ThrPerfAttrs *attrs);

/* The rest of a sample. What it lacks is empty. */
typedef struct
{
  ThrReader counts; /* of its group: for each event its value, its id, and then `count_size` - 16 bytes */
  gsize count_size;
  ThrReader chain, payload, registers, stack;
} ThrPerfParts;

/* @body is what the stamp has left. */
gboolean thr_perf_parts_parse (ThrPerfParts *self, ThrReader body, const ThrPerfAttr *attr);

/* These give 0, or an empty text, past the end. */

static inline guint64
thr_perf_take (ThrReader *reader, gsize size)
{
  guint64 value = 0;

  thr_reader_unsigned (reader, size, &value);
  return value;
}

/* Up to a NUL. */
ThrText thr_perf_get_text (ThrReader reader);
