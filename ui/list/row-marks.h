/* What a row of the event list has to point out besides its entry. */

#pragma once

#include "core/query/visibility.h"
#include "ui/view-state.h"

typedef enum
{
  THR_ROW_MARKER_A = 1 << THR_MARKER_A, /* it is the first row at or after the marker */
  THR_ROW_MARKER_B = 1 << THR_MARKER_B,
  THR_ROW_AFTER_GAP = 1 << THR_N_MARKERS, /* it is the first row after lost events */
  THR_ROW_BOOKMARK = THR_ROW_AFTER_GAP << 1,
  THR_ROW_MATCH = THR_ROW_AFTER_GAP << 2, /* the search found this very entry */
} ThrRowMarks;

/* For a listed @entry. A mark that belongs to a hidden entry goes to the next row. */
ThrRowMarks thr_row_marks_find (const ThrVisibility *visibility, ThrViewState *view_state, ThrEntryId entry);

/* Appends the marks in words, with @separator before each unless @text is empty. */
void thr_row_marks_describe (ThrRowMarks marks, const char *separator, GString *text);
