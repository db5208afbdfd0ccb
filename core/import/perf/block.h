/* A stretch of perf's text, parsed into records. It keeps no state from one stretch to the
 * next, so any can be parsed on any thread, and again after loading. */

#pragma once

#include "core/import/common/fields.h"
#include "core/import/perf/header.h"

typedef enum
{
  THR_PERF_SAMPLE,
  THR_PERF_LOSS,    /* of `n_lost` samples, on the header's CPU */
  THR_PERF_COMMENT, /* `text` follows the "#" */
  THR_PERF_STRAY,   /* a line that is not understood */
} ThrPerfRecordKind;

typedef struct
{
  ThrPerfRecordKind kind;
  ThrText text; /* its first line */
  ThrPerfHeader header;
  guint64 n_lost;

  /* Of a sample. */
  ThrPerfEvent event;
  ThrText stack; /* lines that each hold a frame, leaf first, or a frame's place in the source */
  const ThrTextField *fields;
  guint first_field, n_fields;
  gconstpointer shape;
} ThrPerfRecord;

/* Start from all zeros. */
typedef struct
{
  ThrText text;
  GArray *records; /* ThrPerfRecord */
  ThrTextFields fields;
} ThrPerfBlock;

/* Parses up to @max_records of @text, which must outlast the result. Frames before the
 * first record are those of a sample in the text before. Returns what it has not read. */
ThrText thr_perf_block_parse (ThrPerfBlock *self, ThrText text, guint max_records);
void thr_perf_block_clear (ThrPerfBlock *self);

/* Whether @line is blank, or could be one of a stack. */
gboolean thr_perf_line_continues (ThrText line);

/* Whether @line of a stack is the place in the source of the frame above it. */
gboolean thr_perf_line_is_source (ThrText line);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrPerfBlock, thr_perf_block_clear)
