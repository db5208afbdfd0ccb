/* One row of the event list. Rows are used again for other entries as the list scrolls. */

#pragma once

#include "core/filter/visibility.h"
#include "ui/list/column-layout.h"
#include "ui/view-state.h"

#include <gtk/gtk.h>

/* What a row of the event list has to point out besides its entry. */

typedef enum
{
  THR_ROW_TIME_MARKER_A = 1 << THR_TIME_MARKER_A, /* it is the first row at or after the marker */
  THR_ROW_TIME_MARKER_B = 1 << THR_TIME_MARKER_B,
  THR_ROW_AFTER_GAP = 1 << THR_N_TIME_MARKERS, /* it is the first row after lost events */
  THR_ROW_BOOKMARK = THR_ROW_AFTER_GAP << 1,
  THR_ROW_MATCH = THR_ROW_AFTER_GAP << 2, /* the search found this very entry */
} ThrRowMarks;

/* For a listed @entry. A mark that belongs to a hidden entry goes to the next row. */
ThrRowMarks thr_row_marks_find (const ThrVisibility *visibility, ThrViewState *view_state, ThrEntryId entry);

#define THR_TYPE_EVENT_ROW (thr_event_row_get_type ())
G_DECLARE_FINAL_TYPE (ThrEventRow, thr_event_row, THR, EVENT_ROW, GtkWidget)

ThrEventRow *thr_event_row_new (ThrColumnLayout *layout);

/* Formats the cells of the entry at @cursor. @matches may be NULL. */
void thr_event_row_set_entry (ThrEventRow *self, ThrEntryCursor *cursor, const ThrMatches *matches);

/* @position counts listed entries from 0. */
void thr_event_row_set_state (ThrEventRow *self, guint32 position, gboolean selected, ThrRowMarks marks);

/* THR_ENTRY_NONE until it is set. */
ThrEntryId thr_event_row_get_entry (ThrEventRow *self);
ThrRowMarks thr_event_row_get_marks (ThrEventRow *self);

/* What a cell shows, which is the start of a very long text. */
const char *thr_event_row_get_text (ThrEventRow *self, guint column);

/* Whether a part of a cell is shown as matching the search. */
gboolean thr_event_row_is_highlighted (ThrEventRow *self, guint column);

/* The width that a column needs for this row's cell to be whole. */
int thr_event_row_measure_cell (ThrEventRow *self, guint column);
