/* The facts of one entry as a table of selectable labels, each with a context menu. */

#pragma once

#include "ui/panels/entry-facts.h"

#include <gtk/gtk.h>

#define THR_TYPE_FACT_TABLE (thr_fact_table_get_type ())
G_DECLARE_FINAL_TYPE (ThrFactTable, thr_fact_table, THR, FACT_TABLE, GtkWidget)

ThrFactTable *thr_fact_table_new (void);

void thr_fact_table_show_entry (ThrFactTable *self, ThrTrace *trace, ThrEntryId entry);

/* The context menu for a fact of an entry of @type. */
GMenu *thr_fact_menu_new (const ThrFact *fact, ThrTypeId type);
