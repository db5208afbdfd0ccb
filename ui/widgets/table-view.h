/* A table of results that sorts, copies and exports itself. It holds no values, but
 * asks for each cell when it needs it. Rows are always numbered as their owner gave
 * them, however they are sorted.
 *
 * Signals:
 *   row-activated (guint row)  the user clicked it, or pressed Enter on it
 *
 * Its context menu has the actions table.copy, table.copy-all, table.export and table.sort(u). */

#pragma once

#include "core/model/task.h"

#include <gtk/gtk.h>

/* The values in a table, and how each kind is shown, sorted and exported. */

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
} ThrTableViewColumn;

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

#define THR_ROW_NONE G_MAXUINT

/* Fills @cell, which is zeroed. It must be quick, as sorting calls it too. */
typedef void (*ThrCellFunc) (gpointer data, guint row, guint column, ThrCell *cell);

/* A new menu of commands for @row, or NULL. */
typedef GMenu *(*ThrRowMenuFunc) (guint row, gpointer data);

#define THR_TYPE_TABLE_VIEW (thr_table_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrTableView, thr_table_view, THR, TABLE_VIEW, GtkBox)

/* @label is its accessible name, and names an exported file. @columns must outlive it. */
ThrTableView *thr_table_view_new (const char *label, const ThrTableViewColumn *columns, guint n_columns);

/* Of the times and durations in the rows that are set next; nanoseconds at first. */
void thr_table_view_set_time_unit (ThrTableView *self, ThrTimeUnit unit);

/* Replaces all rows, and keeps the sorting. @destroy may be NULL. */
void thr_table_view_set_rows (ThrTableView *self,
                              guint n_rows,
                              ThrCellFunc func,
                              gpointer data,
                              GDestroyNotify destroy);

/* Puts the commands for the selected row at the top of the context menu. */
void thr_table_view_set_row_menu_func (ThrTableView *self, ThrRowMenuFunc func, gpointer data);

/* Shows, copies and exports only rows with @text in a name or an id, in any letter case. */
void thr_table_view_search (ThrTableView *self, const char *text);

/* As a first click on its heading does: amounts largest first, all else ascending. */
void thr_table_view_sort_by (ThrTableView *self, guint column);

/* Selects @row alone and scrolls to it, without activating it. THR_ROW_NONE selects none. */
void thr_table_view_select_row (ThrTableView *self, guint row);

/* The selected rows or all, in the order shown, with headings and separated by tabs.
 * NULL if memory runs short. */
char *thr_table_view_format_text (ThrTableView *self, gboolean only_selected);

/* All rows, with exact values. */
gboolean thr_table_view_export_csv (ThrTableView *self, const char *path, GError **error);

/* What the files of ThrTableView share. */

struct _ThrTableView
{
  GtkBox parent_instance;

  char *label;
  const ThrTableViewColumn *columns;
  guint n_columns;
  ThrTimeUnit time_unit;

  ThrCellFunc func;
  gpointer data;
  GDestroyNotify destroy;
  ThrRowMenuFunc make_row_menu; /* may be NULL */
  gpointer row_menu_data;

  char *search;     /* case-folded, or NULL */
  GListStore *rows; /* an object for each, which knows only its number */
  GtkFilterListModel *found;
  GtkSortListModel *sorted;
  GtkSelectionModel *selection;
  GtkColumnView *view;
};

void thr_table_view_show_menu (ThrTableView *self, double x, double y);
