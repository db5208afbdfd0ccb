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
static inline gboolean
thr_perf_data_record_parse (ThrPerfDataRecord *self, ThrText bytes, gboolean big_endian)
{
  if (bytes.length < THR_PERF_HEADER_SIZE)
    return FALSE;

  self->kind = thr_load_u32 (bytes.data, big_endian);
  self->misc = thr_load_u16 (bytes.data + 4, big_endian);
  self->length = self->size = thr_load_u16 (bytes.data + 6, big_endian);
  if (self->size < THR_PERF_HEADER_SIZE)
    return FALSE;

  self->body = thr_reader_make (bytes.data + THR_PERF_HEADER_SIZE,
                                MIN (self->size, bytes.length) - THR_PERF_HEADER_SIZE, big_endian);
  if (self->kind == THR_PERF_RECORD_TRACING_DATA && self->body.size >= 4)
    self->length += thr_load_u32 (self->body.data, big_endian);
  else if (self->kind == THR_PERF_RECORD_PROCESSOR_TRACE && self->body.size >= 8)
    self->length += thr_load_u64 (self->body.data, big_endian) & G_MAXINT64;
  return TRUE;
}

/* A sample begins with a stamp, and other records may end with one. These are the offsets of its parts, or
 * THR_PERF_ABSENT. */
typedef struct
{
  guint8 size, id, address, ids, time, cpu, period;
} ThrPerfStampLayout;

#define THR_PERF_ABSENT G_MAXUINT8

/* One event that was recorded. */
typedef struct
{
  guint32 kind;
  guint64 config, period;
  guint64 sample_parts, count_parts, branch_parts, user_registers; /* the kernel's masks */
  ThrPerfStampLayout of_samples, of_others;
  gint32 clock; /* a clockid_t, or -1 for perf's own */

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

#define THR_PERF_N_QUICK_IDS 4096

typedef struct
{
  GPtrArray *all; /* ThrPerfAttr */
  GHashTable *by_id;

  /* The kernel counts ids up, so most have a place of their own here. */
  struct
  {
    guint64 id;
    ThrPerfAttr *attr;
  } quick[THR_PERF_N_QUICK_IDS];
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

/* @rest is what the stamp has left. */
gboolean thr_perf_parts_parse (ThrPerfParts *self, const ThrReader *rest, const ThrPerfAttr *attr);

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
