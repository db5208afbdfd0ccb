/* What the files of ThrTable share. */

#pragma once

#include "ui/table/table.h"

struct _ThrTable
{
  GtkBox parent_instance;

  char *label;
  const ThrTableColumn *columns;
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

ThrCell thr_table_get_cell (ThrTable *self, guint row, guint column);

/* The row that is shown at @position. */
guint thr_table_get_row_at (ThrTable *self, guint position);

/* In table-actions.c. */
void thr_table_install_actions (GtkWidgetClass *widget_class);
void thr_table_show_menu (ThrTable *self, double x, double y);
