/* thresher-cli slices: programs' own slices, interrupts, system calls and function calls. */

#include "app/cli/commands.h"
#include "app/cli/table-printer.h"
#include "core/access/arguments.h"
#include "core/track/slice-track.h"
#include "core/track/tracks.h"

#include <glib/gi18n.h>

/* Deeper slices are indented no further. */
#define MAX_INDENTED_DEPTH 40

typedef struct
{
  ThrSliceCursor *slices;
  ThrEntryCursor events;
} Listing;

typedef struct
{
  ThrSlicePlace place;
  ThrEntryCursor *events;
  const char *category, *track;
  gint64 tid, depth, cpu, pid, source;
} Row;

static ThrCell
compute_duration (gconstpointer row, GString *scratch)
{
  const ThrSlice *slice = &((const Row *) row)->place.slice;

  if (slice->ending == THR_SLICE_CLOSED)
    return thr_cell_from_integer (slice->end - slice->start);
  /* Translators: in place of the duration of a slice; up to 11 characters. */
  return (ThrCell){ .label = slice->ending == THR_SLICE_OPEN ? _ ("never ends") : _ ("end missing") };
}

static ThrCell
compute_lane (gconstpointer row, GString *text)
{
  const ThrSliceTrack *track = ((const Row *) row)->place.track;

  return thr_cell_from_owner (&track->owner, track->trace, text);
}

static ThrCell
compute_indented_name (gconstpointer data, GString *label)
{
  const Row *row = data;

  g_string_printf (label, "%*s%s", (int) MIN (row->depth, MAX_INDENTED_DEPTH) * 2, "", row->place.slice.name);
  return (ThrCell){ thr_cell_from_text (row->place.slice.name).value, label->str };
}

static ThrCell
compute_arguments (gconstpointer data, GString *text)
{
  const Row *row = data;

  thr_slice_write_arguments ((ThrSliceRef){ row->place.track, row->place.depth, row->place.index },
                             row->events, &(ThrJson){ text }, NULL);
  return thr_cell_from_text (text->str);
}

static const ThrTableColumn columns[] = {
  { "name", NULL, THR_CELL_TEXT, offsetof (Row, place.slice.name) },
  { "category", N_ ("Kind"), THR_CELL_TEXT, offsetof (Row, category), .position = 1, .width = 8 },
  { "tid", NULL, THR_CELL_ID, offsetof (Row, tid) },
  { "ts", N_ ("Start"), THR_CELL_TIME, offsetof (Row, place.slice.start), .width = 16 },
  { "dur", N_ ("Duration"), THR_CELL_DURATION, .compute = compute_duration, .width = 11 },
  { "depth", N_ ("Depth"), THR_CELL_ID, offsetof (Row, depth), .position = 3 },
  { "cpu", NULL, THR_CELL_ID, offsetof (Row, cpu) },
  { "pid", NULL, THR_CELL_ID, offsetof (Row, pid), .is_omitted_if_empty = TRUE },
  { "track", NULL, THR_CELL_TEXT, offsetof (Row, track), .is_omitted_if_empty = TRUE },
  { "source", NULL, THR_CELL_ID, offsetof (Row, source) },
  { "args", NULL, THR_CELL_JSON, .compute = compute_arguments },
  { NULL, N_ ("Lane"), THR_CELL_TEXT, .compute = compute_lane, .position = 2, .width = 22 },
  { NULL, N_ ("Name"), THR_CELL_TEXT, .compute = compute_indented_name, .position = 4 },
};

static const ThrTableLayout layout = { "slices", N_ ("Slices"), N_ ("The trace has no slices"),
                                       THR_TABLE_COLUMNS (columns, Row), .is_stream = TRUE };

static void
fill_next_row (gpointer source, guint index, gpointer data)
{
  Listing *listing = source;
  Row *row = data;
  const ThrSliceTrack *track;
  gboolean has_own_lane;
  ThrEntryId entry;

  thr_slice_cursor_next (listing->slices, &row->place);
  row->events = &listing->events;
  track = row->place.track;
  has_own_lane = track->class->placement == THR_IN_OWN_LANE;
  entry = row->place.slice.start_entry;

  row->category = track->class->category;
  row->track = track->name != NULL ? track->name + track->own_name_offset : NULL;
  /* An interrupt is not the doing of the task that it interrupts. */
  row->tid =
      thr_cell_pid (track->owner.kind == THR_OWNER_CPU ? THR_PID_UNKNOWN
                                                       : thr_trace_get_entry_task (track->trace, entry)->pid);
  row->depth = row->place.slice.depth;
  row->cpu = thr_trace_entry_has_cpu (track->trace, entry)
                 ? track->trace->cpus[thr_trace_get_entry_cpu (track->trace, entry)].number
                 : THR_CELL_EMPTY;
  row->pid = has_own_lane && track->owner.kind == THR_OWNER_PROCESS ? track->owner.number : THR_CELL_EMPTY;
  row->source = track->owner.source->index;
}

static void
listing_free (gpointer data)
{
  g_autofree Listing *listing = data;

  thr_slice_cursor_free (listing->slices);
  thr_entry_cursor_clear (&listing->events);
}

static ThrTable *
make_table (ThrTracks *tracks, GError **error)
{
  Listing listing = { thr_slice_cursor_new (), thr_entry_cursor_make (tracks->trace, THR_ENTRY_NONE) };
  guint n_slices = 0;

  for (guint i = 0; i < tracks->slices->len; i++)
    {
      const ThrSliceTrack *track = g_ptr_array_index (tracks->slices, i);

      if (track->class->is_flags)
        continue;
      thr_slice_cursor_add_track (listing.slices, track);
      n_slices += track->n_slices;
    }
  return thr_table_new_on_demand (&layout, tracks->trace->time_unit, n_slices, fill_next_row,
                                  g_memdup2 (&listing, sizeof listing), listing_free);
}

ThrExitStatus
thr_slices_command (ThrInvocation *invocation)
{
  return thr_table_printer_run (invocation, THR_TRACKS_SLICES, make_table);
}
