/* The values in a table, and how each kind is shown, sorted and exported. */

#pragma once

#include "core/model/task.h"

typedef enum
{
  THR_CELL_TEXT,     /* `text` */
  THR_CELL_ID,       /* `number`, such as a pid: no separators, and lowest first */
  THR_CELL_COUNT,    /* `number` */
  THR_CELL_DURATION, /* `number`, in the table's unit of time */
  THR_CELL_TIME,     /* likewise, as a place in the trace */
  THR_CELL_PERCENT,  /* `real`, with 100 for all */
  THR_CELL_REAL,     /* `real` */
} ThrCellKind;

typedef struct
{
  const char *title; /* marked with N_(); the table translates it */
  ThrCellKind kind;
  gboolean is_short; /* text of a word or two, which takes no share of spare room */
} ThrTableColumn;

/* What it points to is borrowed, and must last until the table gets other rows. */
typedef struct
{
  gboolean is_empty;       /* there is no value; such cells sort as the least */
  gboolean is_lower_bound; /* the true duration may be longer */
  gint64 number;
  double real;
  const char *text;      /* printable; with another kind, it is shown in place of the number */
  ThrTimeUnit time_unit; /* set by the table */
  const ThrTask *task;   /* whose colour goes before it, or NULL */
} ThrCell;

/* For people. */
void thr_cell_append (const ThrCell *self, ThrCellKind kind, GString *string);

/* Exactly, and the same in every locale. */
void thr_cell_append_csv (const ThrCell *self, ThrCellKind kind, GString *string);

int thr_cell_compare (const ThrCell *a, const ThrCell *b, ThrCellKind kind);

/* The unit that a CSV heading needs, or NULL. */
const char *thr_cell_kind_get_csv_unit (ThrCellKind kind, ThrTimeUnit time_unit);
