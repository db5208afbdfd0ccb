/* One event with its payload at hand, from which fields and text are decoded on demand. */

#pragma once

#include "core/base/reader.h"
#include "core/model/source.h"

/* Text that is put together for an event stops growing past this. */
#define THR_MAX_INFO_LENGTH ((gsize) 256 << 10)

/* Of a field in the kernel's layouts, as much as a __data_loc can say. The rest is left out. */
#define THR_MAX_FIELD_SIZE G_MAXUINT16

struct _ThrRecord
{
  ThrTime time;
  const ThrEventType *type; /* as recorded: never a marker type */
  const guint8 *data;       /* NULL if the file no longer holds the payload */
  gsize size;
  gconstpointer context; /* the importer's, for what it knows beside the payload */

  /* Not known yet while an importer is adding the record. */
  ThrEntryId entry;
  ThrTaskId task;
  ThrCpuId cpu;
};

/* @field is one of the record's type, or NULL, which has no value. */
ThrValue thr_record_get_value (const ThrRecord *self, const ThrField *field);

/* @fallback unless the value is an integer. */
static inline __attribute__ ((always_inline)) gint64
thr_record_get_int (const ThrRecord *self, const ThrField *field, gint64 fallback)
{
  ThrValue value;

  if (G_LIKELY (field != NULL && field->storage == THR_STORAGE_FIXED && field->kind <= THR_FIELD_ADDRESS
                && (guint64) field->offset + field->size <= self->size))
    return (gint64) thr_load_integer (self->data + field->offset, field->size, field->is_signed,
                                      field->big_endian);

  value = thr_record_get_value (self, field);
  return thr_value_is_integer (&value) ? value.as_signed : fallback;
}

/* Empty unless the value is a string. */
ThrText thr_record_get_string (const ThrRecord *self, const ThrField *field);

/* The function that a field names: its text, the symbol of its address, or that
 * address in hex, for which @scratch is used. */
ThrText thr_record_get_symbol (const ThrRecord *self, const ThrField *field, GString *scratch);

/* These append text as it is in the trace; see thr_string_append_printable(). */
void thr_record_append_info (const ThrRecord *self, GString *string);
void thr_record_append_flags (const ThrRecord *self, GString *string);

/* "name=value name=value", for events that have no text of their own. */
void thr_record_append_fields (const ThrRecord *self, GString *string);

ThrContext thr_record_get_context (const ThrRecord *self);

/* Of a sched_switch. */
ThrLeaveState thr_record_get_leave_state (const ThrRecord *self);

/* Visits the record's stack, leaf first, if it has one. */
void thr_record_foreach_frame (const ThrRecord *self, ThrFrameFunc func, gpointer data);

/* Appends that stack as "leaf <= caller". */
void thr_record_append_stack (const ThrRecord *self, GString *string);

typedef struct
{
  GString *string;
  gsize start; /* its length before the first frame */
  gboolean has_frames;
} ThrStackText;

/* The ThrFrameFunc that does so, for a ThrStackText. */
void thr_stack_text_add (ThrText function, gboolean in_kernel, gpointer stack_text);

/* Fetches the payloads of a trace's entries. Each thread needs its own reader;
 * reading in entry order is by far the quickest. */

typedef struct _ThrRecordReader ThrRecordReader;

/* Holds a reference to @trace. */
ThrRecordReader *thr_record_reader_new (ThrTrace *trace);
void thr_record_reader_free (ThrRecordReader *self);

/* The record lasts until the next call. If the file has changed so that the
 * payload is gone, the record has no data, and so no values. Check the
 * trace's inputs before relying on what was read. */
const ThrRecord *thr_record_reader_read (ThrRecordReader *self, ThrEntryId entry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrRecordReader, thr_record_reader_free)
