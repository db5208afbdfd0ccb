/* One row of the event list. Rows are used again for other entries as the list scrolls. */

#pragma once

#include "ui/list/column-layout.h"
#include "ui/list/row-marks.h"

#include <gtk/gtk.h>

#define THR_TYPE_EVENT_ROW (thr_event_row_get_type ())
G_DECLARE_FINAL_TYPE (ThrEventRow, thr_event_row, THR, EVENT_ROW, GtkWidget)

ThrEventRow *thr_event_row_new (ThrColumnLayout *layout);

/* Formats the cells, and keeps nothing of @record. @matches may be NULL. */
void thr_event_row_set_record (ThrEventRow *self,
                               const ThrVisibility *visibility,
                               const ThrMatches *matches,
                               const ThrRecord *record);

/* @position counts listed entries from 0. */
void thr_event_row_set_state (ThrEventRow *self, guint32 position, gboolean selected, ThrRowMarks marks);

/* THR_ENTRY_NONE until it has had a record. */
ThrEntryId thr_event_row_get_entry (ThrEventRow *self);
ThrRowMarks thr_event_row_get_marks (ThrEventRow *self);

/* What a cell shows, which is the start of a very long text. */
const char *thr_event_row_get_text (ThrEventRow *self, guint column);

/* Whether a part of a cell is shown as matching the search. */
gboolean thr_event_row_is_highlighted (ThrEventRow *self, guint column);

/* The width that a column needs for this row's cell to be whole. */
int thr_event_row_measure_cell (ThrEventRow *self, guint column);
