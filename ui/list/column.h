/* The columns that the event list can have: what each is called, and its text for an entry. */

#pragma once

#include "core/model/record.h"
#include "core/query/search.h"
#include "core/query/visibility.h"
#include "ui/list/list-options.h"

typedef enum
{
  THR_COLUMN_RIGHT_ALIGNED = 1 << 0,
  THR_COLUMN_DIM = 1 << 1,
  THR_COLUMN_TASK_COLOUR = 1 << 2, /* a swatch goes before the text */
  THR_COLUMN_EXPANDS = 1 << 3,     /* it takes the room that the others leave */
} ThrColumnFlags;

typedef struct _ThrColumn ThrColumn;

typedef struct
{
  const ThrColumn *column;
  const ThrTrace *trace;
  const ThrBitmap *listed;
  const ThrRecord *record;
} ThrCell;

typedef struct
{
  const char *name;  /* for saved files */
  const char *title; /* untranslated */
  ThrColumnFlags flags;

  void (*append) (const ThrCell *cell, GString *text);

  /* How many characters suit @trace, or 0 if the column would tell nothing about it. */
  guint (*measure) (ThrTrace *trace);

  ThrSearchColumns searched_as;
} ThrColumnKind;

/* Its strings are never freed, so it can be copied as it is. */
struct _ThrColumn
{
  const ThrColumnKind *kind;
  const char *name; /* its kind's, or "field:NAME" */
  const char *title;
  const char *field; /* NULL unless it shows one */
  ThrTimeMode time_mode;
  ThrTime time_origin;
  double n_chars; /* the width that it asks for */
  int x, width;   /* what it was given, in pixels */
};

/* The columns for @trace, as an array of ThrColumn. */
GArray *thr_columns_new_for_trace (ThrTrace *trace);

ThrColumn thr_column_make_for_field (const ThrTrace *trace, const char *name);

/* Returns whether that changes what the column shows. */
gboolean thr_column_set_times (ThrColumn *self, ThrTimeMode mode, ThrTime origin);

/* Appends the printable text of a cell. Workers call it too. */
void thr_column_append (const ThrColumn *self,
                        const ThrVisibility *visibility,
                        const ThrRecord *record,
                        GString *text);
