/* Reads each frame's facts from its first event, and pairs it with what was expected of it. */

#include "core/analysis/frames.h"

#include "core/access/arguments.h"
#include "core/model/frame.h"

#include <glib/gi18n.h>

typedef struct
{
  const ThrSliceTrack *track;
  gint64 pid, token, source;
  const char *layer, *present, *reasons;
  ThrTime start, duration, expected_duration;
  guint32 jank;
} Row;

static ThrCell
compute_process (gconstpointer row, GString *text)
{
  const ThrSliceTrack *track = ((const Row *) row)->track;

  return thr_cell_from_owner (&track->owner, track->trace, text);
}

static ThrCell
list_reasons (gconstpointer row, GString *text)
{
  thr_jank_append_reasons (text, ((const Row *) row)->jank, "\n");
  return thr_cell_from_text (g_string_append (text, text->len > 0 ? "\n" : "")->str);
}

static const ThrTableColumn columns[] = {
  { "pid", NULL, THR_CELL_ID, offsetof (Row, pid) },
  { "layer", NULL, THR_CELL_TEXT, offsetof (Row, layer) },
  { "ts", N_ ("Start"), THR_CELL_TIME, offsetof (Row, start) },
  /* Translators: the number that Android gives a frame. */
  { "token", N_ ("Token"), THR_CELL_ID, offsetof (Row, token) },
  { "dur", N_ ("Duration"), THR_CELL_DURATION, offsetof (Row, duration) },
  /* Translators: how long a frame was expected to take. */
  { "expected_dur", N_ ("Expected"), THR_CELL_DURATION, offsetof (Row, expected_duration) },
  { "jank", NULL, THR_CELL_LIST, .compute = list_reasons },
  /* Translators: when a frame was shown, such as "Late Present". */
  { "present", N_ ("Presented"), THR_CELL_TEXT, offsetof (Row, present) },
  { "source", NULL, THR_CELL_ID, offsetof (Row, source) },
  /* Translators: the reasons why a frame was late. */
  { NULL, N_ ("Jank"), THR_CELL_TEXT, offsetof (Row, reasons) },
  { NULL, N_ ("Process"), THR_CELL_TEXT, .compute = compute_process },
};

static const ThrTableLayout layout = {
  "frames", N_ ("Frames"), N_ ("The trace has no frames. They come from Android’s frame timeline"),
  THR_TABLE_COLUMNS (columns, Row)
};

typedef struct
{
  ThrTable *table;
  ThrEntryCursor events;
  ThrStringPool *expected; /* the keys of frames */
  GArray *expected_durations;
} Listing;

static gint64
get_integer (Listing *self, const ThrSlice *slice, const char *name)
{
  ThrValue value = thr_slice_get_field (slice, &self->events, name);

  return thr_value_is_integer (&value) ? value.as_signed : THR_CELL_EMPTY;
}

static const char *
copy_text (Listing *self, const ThrSlice *slice, const char *name)
{
  ThrValue value = thr_slice_get_field (slice, &self->events, name);

  return value.kind == THR_VALUE_STRING
             ? thr_table_take_text (self->table, thr_text_to_printable (value.as_string))
             : NULL;
}

static ThrTime
get_duration (const ThrSlice *slice)
{
  return slice->ending == THR_SLICE_CLOSED ? slice->end - slice->start : THR_CELL_EMPTY;
}

static ThrTime *
find_expected_duration (Listing *self, const ThrSlicePlace *place)
{
  const gint64 key[] = { place->track->owner.source->index, place->track->owner.number,
                         get_integer (self, &place->slice, "token"),
                         get_integer (self, &place->slice, "display_token") == THR_CELL_EMPTY };
  guint32 id = thr_string_pool_intern (self->expected, (ThrText){ (const char *) key, sizeof key });

  if (id == self->expected_durations->len)
    g_array_append_vals (self->expected_durations, &(ThrTime){ THR_CELL_EMPTY }, 1);
  return &g_array_index (self->expected_durations, ThrTime, id);
}

static void
note_expected (Listing *self, const ThrSlicePlace *place)
{
  *find_expected_duration (self, place) = get_duration (&place->slice);
}

static void
add_actual (Listing *self, const ThrSlicePlace *place)
{
  const ThrSlice *slice = &place->slice;
  Row row = { place->track,
              place->track->owner.number,
              get_integer (self, slice, "token"),
              place->track->owner.source->index,
              copy_text (self, slice, "layer"),
              copy_text (self, slice, "present"),
              copy_text (self, slice, "jank"),
              slice->start,
              get_duration (slice),
              *find_expected_duration (self, place),
              (guint32) get_integer (self, slice, "jank_type") };

  thr_table_add_row (self->table, &row);
}

static void
visit_frames (Listing *self,
              const ThrTracks *tracks,
              const ThrTrackClass *class,
              void (*visit) (Listing *, const ThrSlicePlace *))
{
  g_autoptr (ThrSliceCursor) cursor = thr_slice_cursor_new ();
  ThrSlicePlace place;

  for (guint i = 0; i < tracks->slices->len; i++)
    if (((const ThrSliceTrack *) tracks->slices->pdata[i])->class == class)
      thr_slice_cursor_add_track (cursor, tracks->slices->pdata[i]);
  while (thr_slice_cursor_next (cursor, &place) && thr_table_reserve (self->table, sizeof (Row)))
    visit (self, &place);
}

ThrTable *
thr_frames_list (ThrTracks *tracks, GError **error)
{
  g_autoptr (ThrTable) table = thr_table_new (&layout, tracks->trace->time_unit);
  g_autoptr (ThrStringPool) expected = thr_string_pool_new ();
  g_autoptr (GArray) durations = g_array_new (FALSE, FALSE, sizeof (ThrTime));
  Listing listing = { table, thr_entry_cursor_make (tracks->trace, THR_ENTRY_NONE), expected, durations };

  visit_frames (&listing, tracks, &thr_expected_frame_track, note_expected);
  visit_frames (&listing, tracks, &thr_actual_frame_track, add_actual);
  thr_entry_cursor_clear (&listing.events);
  return thr_table_check (table, error) ? g_steal_pointer (&table) : NULL;
}
