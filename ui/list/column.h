/* The columns that the event list can have: what each is called, and its text for an entry. */

#pragma once

#include "core/filter/search.h"
#include "core/filter/visibility.h"
#include "core/model/record.h"
#include "ui/list/list-options.h"

typedef enum
{
  THR_LIST_COLUMN_RIGHT_ALIGNED = 1 << 0,
  THR_LIST_COLUMN_DIM = 1 << 1,
  THR_LIST_COLUMN_TASK_COLOUR = 1 << 2, /* a swatch goes before the text */
  THR_LIST_COLUMN_EXPANDS = 1 << 3,     /* it takes the room that the others leave */
} ThrListColumnFlags;

typedef struct _ThrColumn ThrListColumn;

typedef struct
{
  const ThrListColumn *column;
  const ThrTrace *trace;
  const ThrBitmap *listed;
  const ThrRecord *record;
} ThrListCell;

typedef struct
{
  const char *name;  /* for saved files */
  const char *title; /* untranslated */
  ThrListColumnFlags flags;

  void (*append) (const ThrListCell *cell, GString *text);

  /* How many characters suit @trace, or 0 if the column would tell nothing about it. */
  guint (*measure) (ThrTrace *trace);

  ThrSearchColumns searched_as;
} ThrListColumnKind;

/* Its strings are never freed, so it can be copied as it is. */
struct _ThrColumn
{
  const ThrListColumnKind *kind;
  const char *name; /* its kind's, or "field:NAME" */
  const char *title;
  const char *field; /* NULL unless it shows one */
  ThrTimeMode time_mode;
  ThrTime time_origin;
  double n_chars; /* the width that it asks for */
  int x, width;   /* what it was given, in pixels */
};

/* The columns for @trace, as an array of ThrListColumn. */
GArray *thr_list_columns_new_for_trace (ThrTrace *trace);

ThrListColumn thr_list_column_make_for_field (const ThrTrace *trace, const char *name);

/* Returns whether that changes what the column shows. */
gboolean thr_list_column_set_times (ThrListColumn *self, ThrTimeMode mode, ThrTime origin);

/* Appends the printable text of a cell. Workers call it too. */
void thr_list_column_append (const ThrListColumn *self,
                             const ThrVisibility *visibility,
                             const ThrRecord *record,
                             GString *text);
