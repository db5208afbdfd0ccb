/* A stretch of perf's text, parsed into records. It keeps no state from one stretch to the
 * next, so any can be parsed on any thread, and again after loading. */

#pragma once

#include "core/import/lines/fields.h"
#include "core/import/perf/frame.h"
#include "core/import/perf/header.h"

typedef enum
{
  THR_PERF_SAMPLE,
  THR_PERF_SWITCH_OUT, /* these two are perf's own records, with the fields of a sched_switch */
  THR_PERF_SWITCH_IN,
  THR_PERF_LOSS,          /* of `n_lost` records, on the header's CPU */
  THR_PERF_UNPLACED_LOSS, /* a message that says neither where nor when */
  THR_PERF_COMMENT,       /* `text` follows the "#" */
  THR_PERF_STRAY,         /* a line that is not understood */
} ThrPerfRecordKind;

typedef struct
{
  ThrPerfRecordKind kind;
  ThrText text; /* its first line */
  ThrPerfHeader header;
  guint64 n_lost;

  /* Of a sample or a switch. */
  ThrPerfEvent event;
  ThrText stack; /* for thr_perf_stack_next() */
  const ThrTextField *fields;
  guint first_field, n_fields;
  gconstpointer shape;
} ThrPerfRecord;

static inline gboolean
thr_perf_record_is_event (const ThrPerfRecord *self)
{
  return self->kind <= THR_PERF_SWITCH_IN;
}

/* The spelling of the event that perf's own switches are. */
#define THR_PERF_SWITCH_EVENT THR_PERF_SIDE_BAND "SWITCH"

/* Start from all zeros, but for the layout. */
typedef struct
{
  ThrPerfLayout layout;
  ThrText text;
  GArray *records; /* ThrPerfRecord */
  ThrTextFields fields;
} ThrPerfBlock;

/* Parses up to @max_records of @text, which must outlast the result. Frames before the
 * first record are those of a sample in the text before. Returns what it has not read. */
ThrText thr_perf_block_parse (ThrPerfBlock *self, ThrText text, guint max_records);
void thr_perf_block_clear (ThrPerfBlock *self);

/* Whether @line could belong to the record above it. */
gboolean thr_perf_line_continues (ThrPerfLayout layout, ThrText line);

/* Removes the next frame, leaf first, from @rest, which starts as @stack. */
gboolean thr_perf_stack_next (ThrText stack, ThrText *rest, ThrPerfFrame *frame);

/* The task's name, or an empty text for the ":PID" that perf prints if it has none. */
ThrText thr_perf_record_get_known_name (const ThrPerfRecord *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrPerfBlock, thr_perf_block_clear)
