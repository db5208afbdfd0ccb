/* The columns that the event list can have: what each is called, and its text for an entry. */

#pragma once

#include "core/model/record.h"
#include "core/model/trace.h"

typedef enum
{
  THR_COLUMN_RIGHT_ALIGNED = 1 << 0,
  THR_COLUMN_DIM = 1 << 1,
  THR_COLUMN_TASK_COLOUR = 1 << 2, /* a swatch goes before the text */
  THR_COLUMN_EXPANDS = 1 << 3,     /* it takes the room that the others leave */
} ThrColumnFlags;

typedef struct
{
  const char *title; /* untranslated */
  ThrColumnFlags flags;

  /* Appends printable text. Workers call it too. */
  void (*append) (const ThrTrace *trace, const ThrRecord *record, GString *text);

  /* How many characters suit @trace, or 0 if the column would tell nothing about it. */
  guint (*measure) (ThrTrace *trace);
} ThrColumnKind;

typedef struct
{
  const ThrColumnKind *kind;
  double n_chars; /* the width that it asks for */
  int x, width;   /* what it was given, in pixels */
} ThrColumn;

/* The columns for @trace, as an array of ThrColumn. */
GArray *thr_columns_new_for_trace (ThrTrace *trace);

const char *thr_column_get_title (const ThrColumn *self);
