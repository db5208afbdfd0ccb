/* Everything that is known of the selected entry, below any sections that other views add. */

#pragma once

#include "core/model/record.h"
#include "core/model/trace.h"
#include "ui/document.h"
#include "ui/view-state.h"

#include <gtk/gtk.h>

/* What the details panel says of an entry, as names and values in sections. */

typedef enum
{
  THR_FACTS_EVENT,
  THR_FACTS_FIELDS,
  THR_FACTS_MARKER,
  THR_FACTS_STACK,
  THR_FACTS_TASK,
  THR_N_FACT_SECTIONS
} ThrFactSection;

typedef struct
{
  ThrFactSection section;
  char *name, *value; /* printable */

  /* For a field of the event or of its marker; otherwise NULL and THR_VALUE_NONE. */
  char *field; /* its name as the trace has it */
  ThrValueKind kind;
} ThrFact;

/* An array of ThrFact, ordered by section. */
GArray *thr_entry_facts_collect (ThrTrace *trace, ThrEntryId entry);

/* The facts of one entry as a table of selectable labels, each with a context menu. */

#define THR_TYPE_FACT_TABLE (thr_fact_table_get_type ())
G_DECLARE_FINAL_TYPE (ThrFactTable, thr_fact_table, THR, FACT_TABLE, GtkWidget)

/* The context menu for a fact of an entry of @type. */
GMenu *thr_fact_menu_new (const ThrFact *fact, ThrTypeId type);

#define THR_TYPE_DETAILS (thr_details_get_type ())
G_DECLARE_FINAL_TYPE (ThrDetails, thr_details, THR, DETAILS, GtkWidget)

GtkWidget *thr_details_new (ThrDocument *document, ThrViewState *view_state);

/* Puts @section, such as the details of a span, above the entry. It should be visible
 * only while it has something to say. */
void thr_details_add_section (ThrDetails *self, GtkWidget *section);
