/* Finds the markers, bookmarks and gaps that lie between a row and the one before it. */

#include "ui/list/row-marks.h"

#include <glib/gi18n.h>

static gboolean
has_gap_ending_between (const ThrTrace *trace, ThrTime after, ThrTime before)
{
  guint low = 0, high = trace->gaps->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (trace->gaps, ThrGap, middle).end <= after)
        low = middle + 1;
      else
        high = middle;
    }
  return low < trace->gaps->len && g_array_index (trace->gaps, ThrGap, low).end < before;
}

ThrRowMarks
thr_row_marks_find (const ThrVisibility *visibility, ThrViewState *view_state, ThrEntryId entry)
{
  const ThrEntries *entries = &visibility->trace->entries;
  ThrEntryId previous = thr_bitmap_previous (visibility->listed, entry);
  ThrTime previous_time = previous == THR_BITMAP_NONE ? G_MININT64 : entries->time[previous];
  const ThrMatches *matches = thr_view_state_get_matches (view_state);
  ThrBookmarks *bookmarks = thr_view_state_get_bookmarks (view_state);
  ThrRowMarks marks = 0;

  for (ThrMarkerId marker = 0; marker < THR_N_MARKERS; marker++)
    {
      ThrTime time;

      if (thr_view_state_get_marker (view_state, marker, &time) && time > previous_time
          && time <= entries->time[entry])
        marks |= 1 << marker;
    }

  if ((entries->detail[entry] & THR_DETAIL_AFTER_GAP)
      || has_gap_ending_between (visibility->trace, previous_time, entries->time[entry]))
    marks |= THR_ROW_AFTER_GAP;
  if (thr_bookmarks_count_before (bookmarks, entries->time[entry] + 1)
      > thr_bookmarks_count_before (bookmarks, previous_time + 1))
    marks |= THR_ROW_BOOKMARK;
  if (matches != NULL && thr_bitmap_get (matches->found, entry))
    marks |= THR_ROW_MATCH;
  return marks;
}

void
thr_row_marks_describe (ThrRowMarks marks, const char *separator, GString *text)
{
  static const struct
  {
    ThrRowMarks mark;
    const char *words;
  } descriptions[] = {
    { THR_ROW_AFTER_GAP, N_ ("Events were lost before this one") },
    { THR_ROW_MARKER_A, N_ ("Marker A") },
    { THR_ROW_MARKER_B, N_ ("Marker B") },
    { THR_ROW_BOOKMARK, N_ ("Bookmark") },
    { THR_ROW_MATCH, N_ ("Matches the search") },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (descriptions); i++)
    if (marks & descriptions[i].mark)
      g_string_append_printf (text, "%s%s", text->len > 0 ? separator : "", _ (descriptions[i].words));
}
