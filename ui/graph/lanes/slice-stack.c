/* Draws slice tracks one under another, and says what is in them. */

#include "ui/graph/lanes/slice-stack.h"

#include "core/access/column.h"
#include "core/filter/cpu-usage.h"
#include "core/pixels/track-lanes.h"

#include <glib/gi18n.h>

#define ROW_HEIGHT 17
#define NATURAL_ROWS 12 /* of one track */
#define FLAG_WIDTH 7
#define MAX_FLAG_BYTES 120
#define MIN_FLAG_LABEL_WIDTH 60

static guint64
count_rows (const ThrSliceStack *self, guint32 max_depth)
{
  guint64 n_rows = 0;

  for (guint i = 0; i < self->n_tracks; i++)
    n_rows += MIN (self->tracks[i]->n_rows, max_depth);
  return n_rows;
}

int
thr_slice_stack_get_natural_height (const ThrSliceStack *self)
{
  return (int) count_rows (self, NATURAL_ROWS) * ROW_HEIGHT;
}

int
thr_slice_stack_get_extra_height (const ThrSliceStack *self)
{
  guint64 n_rows = count_rows (self, G_MAXUINT32) - count_rows (self, NATURAL_ROWS);

  return (int) MIN (n_rows * ROW_HEIGHT, THR_LANE_MAX_HEIGHT);
}

/* The most rows that each track can have in @height, so that a deep one crowds out no other. */
static guint32
find_max_depth (const ThrSliceStack *self, int height)
{
  guint32 room = MAX (height, 0) / ROW_HEIGHT;
  guint32 depth = 1;

  while (depth < room && count_rows (self, depth + 1) <= room)
    depth++;
  return depth;
}

/* A bare pole, if @pole leaves no room before the next. */
static void
draw_pennant (const ThrFrame *frame, ThrBox pole, ThrColour colour)
{
  thr_canvas_fill (frame->canvas, (ThrBox){ pole.x, pole.y + 2, 1, pole.height - 3 }, colour);
  for (int i = 1; i < FLAG_WIDTH && pole.width >= FLAG_WIDTH; i++)
    thr_canvas_fill (frame->canvas, (ThrBox){ pole.x + i, pole.y + 2 + i * 0.5, 1, FLAG_WIDTH - i }, colour);
}

static char *
read_flag_text (ThrEntryCursor *cursor, const ThrSlice *flag)
{
  ThrText text;

  thr_entry_cursor_move (cursor, flag->start_entry);
  if (thr_entry_cursor_is_marker (cursor))
    text = thr_text_trim (thr_entry_cursor_get_marker_text (cursor));
  else
    {
      thr_record_append_info (thr_entry_cursor_read (cursor), g_string_truncate (cursor->scratch, 0));
      text = thr_text_from_buffer (cursor->scratch);
    }
  text.length = MIN (text.length, MAX_FLAG_BYTES);
  return text.length > 0 ? thr_text_to_printable (text) : g_strdup (flag->name);
}

static void
draw_flags (const ThrSliceTrack *track, const ThrFrame *frame, ThrBox row)
{
  g_auto (ThrEntryCursor) cursor = thr_entry_cursor_make (frame->visibility->trace, THR_ENTRY_NONE);
  g_autofree ThrFlagPixel *bars = g_new (ThrFlagPixel, frame->grid->width);
  guint n_bars = thr_flag_lane_fill (track, frame->visibility->ticked, frame->grid, bars);

  for (guint i = 0; i < n_bars; i++)
    {
      guint next = i + 1 < n_bars ? bars[i + 1].x : frame->grid->width;
      ThrBox room = thr_frame_get_columns (frame, row, bars[i].x, next);
      ThrSlice flag = thr_slice_track_get (track, 0, bars[i].index);
      ThrTone tone = thr_slice_track_get_tone (track, flag.name_id);

      draw_pennant (frame, room,
                    tone != THR_TONE_NONE ? thr_palette_get_tone (frame->palette, tone, TRUE)
                                          : frame->palette->flag);
      if (room.width >= MIN_FLAG_LABEL_WIDTH)
        {
          g_autofree char *text = read_flag_text (&cursor, &flag);

          room.x += FLAG_WIDTH + 3;
          room.width -= FLAG_WIDTH + 7;
          thr_canvas_text (frame->canvas, room, text, THR_TEXT_SMALL, frame->palette->dim_text);
        }
    }
}

static const char *
get_name (const ThrBand *band, guint32 name_id)
{
  return thr_string_pool_get (((const ThrSliceTrack *) band->data)->names, name_id).data;
}

static ThrColour
get_slice_colour (const ThrBand *band, const ThrFrame *frame, guint32 name_id)
{
  ThrTone tone = thr_slice_track_get_tone (band->data, name_id);

  return tone != THR_TONE_NONE ? thr_palette_get_tone (frame->palette, tone, FALSE)
                               : thr_palette_get_name_colour (frame->palette, get_name (band, name_id));
}

void
thr_slice_band_describe (const ThrBand *band,
                         const ThrFrame *frame,
                         guint32 index,
                         ThrBar *bar,
                         GString *label)
{
  ThrSlice slice = thr_slice_track_get (band->data, band->intervals.id, index);

  bar->fill =
      slice.start_entry == slice.end_entry && slice.start == slice.end ? THR_FILL_INSTANT : THR_FILL_SOLID;
  bar->colour = get_slice_colour (band, frame, slice.name_id);
  bar->label = slice.name;
  bar->is_open = slice.ending != THR_SLICE_CLOSED && slice.end <= frame->grid->to;
}

char *
thr_slice_band_name (const ThrBand *band, guint32 name_id)
{
  return g_strdup (get_name (band, name_id));
}

static ThrBand
get_band (const ThrVisibility *visibility, const ThrSliceTrack *track, guint32 depth, ThrBox box)
{
  /* Translators: before the share of some time that slices cover. */
  static const ThrBandClass class = { thr_slice_band_describe, get_slice_colour, thr_slice_band_name,
                                      N_ ("In slices"), .is_shaded = TRUE };

  return (ThrBand){ &class, thr_cpu_usage_get_slices (visibility->cpu_usage, track, depth), track, box };
}

/* They are measured together, as that uses all cores. */
static void
draw_bands (const GArray *bands, const ThrFrame *frame)
{
  g_autofree ThrUsage *columns =
      bands->len > 0 ? thr_bands_measure ((const ThrBand *) bands->data, bands->len, frame) : NULL;

  for (guint i = 0; i < bands->len; i++)
    thr_band_draw (&g_array_index (bands, ThrBand, i), frame, columns + (gsize) i * frame->grid->width, NULL);
}

void
thr_slice_stack_add_activity (const ThrSliceStack *self, const ThrFrame *frame, double *columns)
{
  for (guint i = 0; i < self->n_tracks; i++)
    {
      ThrBand band = get_band (frame->visibility, self->tracks[i], 0, (ThrBox){ 0 });
      g_autofree ThrUsage *usage = thr_bands_measure (&band, 1, frame);

      for (guint x = 0; x < frame->grid->width; x++)
        columns[x] += usage[x].share[THR_USE_BUSY];
    }
}

static void
note_hidden_rows (const ThrFrame *frame, ThrBox box, guint64 n_hidden)
{
  g_autofree char *note =
      g_strdup_printf (ngettext ("%llu more row", "%llu more rows", n_hidden), (unsigned long long) n_hidden);

  thr_canvas_text (frame->canvas, (ThrBox){ 0, box.y + box.height - ROW_HEIGHT, box.x - 8, ROW_HEIGHT }, note,
                   THR_TEXT_SMALL | THR_TEXT_RIGHT, frame->palette->dim_text);
}

void
thr_slice_stack_draw (const ThrSliceStack *self, const ThrFrame *frame, ThrBox box)
{
  guint32 max_depth = find_max_depth (self, (int) box.height);
  guint64 n_hidden = count_rows (self, G_MAXUINT32);
  ThrBox row = { box.x, box.y, box.width, ROW_HEIGHT - 1 };
  g_autoptr (GArray) bands = g_array_new (FALSE, FALSE, sizeof (ThrBand));

  for (guint i = 0; i < self->n_tracks; i++)
    for (guint32 depth = 0; depth < MIN (self->tracks[i]->n_rows, max_depth); depth++)
      {
        ThrBand band = get_band (frame->visibility, self->tracks[i], depth, row);

        if (row.y + ROW_HEIGHT > box.y + box.height)
          break;
        if (thr_canvas_shows (frame->canvas, row) && self->tracks[i]->class->is_flags)
          draw_flags (self->tracks[i], frame, row);
        else if (thr_canvas_shows (frame->canvas, row))
          g_array_append_val (bands, band);
        row.y += ROW_HEIGHT;
        n_hidden--;
      }

  draw_bands (bands, frame);
  if (n_hidden > 0 && box.height >= 2 * ROW_HEIGHT)
    note_hidden_rows (frame, box, n_hidden);
}

static void
describe_slice (const ThrSliceTrack *track, guint32 depth, const ThrSlice *slice, ThrHit *hit)
{
  g_autofree char *owner = thr_owner_format (&track->owner, track->trace);

  hit->title = g_strdup (slice->name);
  hit->subtitle = g_strdup_printf ("%s · %s", _ (track->class->label), owner);
  hit->entry = slice->start_entry;
  hit->task = track->owner.task;

  if (slice->depth > 0)
    {
      guint32 outer = thr_slice_track_find (track, depth - 1, slice->start, 0);

      if (outer != THR_SLICE_NONE)
        /* Translators: before the name of the slice that encloses this one. */
        thr_hit_add_fact (hit, _ ("Inside"), g_strdup (thr_slice_track_get (track, depth - 1, outer).name));
      thr_hit_add_fact (hit, _ ("Depth"), g_strdup_printf ("%u", slice->depth));
    }
  thr_hit_add_event (hit, _ ("Begun by"), track->trace, slice->start_entry);
  if (slice->end_entry != slice->start_entry)
    thr_hit_add_event (hit, _ ("Ended by"), track->trace, slice->end_entry);
}

gboolean
thr_slice_band_probe (const ThrBand *band, const ThrProbe *probe, ThrHit *hit)
{
  const ThrSliceTrack *track = band->data;
  guint32 depth = band->intervals.id;
  guint32 index = thr_band_probe (band, probe, _ (track->class->label), hit);
  ThrSlice slice;

  if (hit->is_summary)
    return TRUE;
  if (index == THR_INTERVAL_NONE)
    index = thr_slice_track_find (track, depth, probe->time, probe->reach);
  if (index == THR_SLICE_NONE || thr_intervals_get (&band->intervals, index).use == THR_USE_NONE)
    return FALSE;

  slice = thr_slice_track_get (track, depth, index);
  thr_hit_set_bar (hit, slice.start, slice.end, slice.ending != THR_SLICE_CLOSED, band->box.y,
                   band->box.height);
  describe_slice (track, depth, &slice, hit);
  hit->slice = (ThrSliceRef){ track, depth, index };
  return TRUE;
}

/* The flag that is drawn in the probe's column, or else one close by. */
static void
probe_flags (const ThrSliceTrack *track, const ThrProbe *probe, ThrHit *hit)
{
  ThrFlagPixel flag;

  if (thr_flag_lane_fill (track, probe->visibility->ticked, probe->column, &flag) == 0)
    flag.index = thr_slice_track_find (track, 0, probe->time, 2 * probe->reach);
  if (flag.index != THR_SLICE_NONE
      && thr_bitmap_get (probe->visibility->ticked, track->rows[0].slices[flag.index].start))
    thr_hit_set_entry (hit, probe->visibility->trace, track->rows[0].slices[flag.index].start);
}

gboolean
thr_slice_stack_get_strip (const ThrSliceStack *self, int top, int height, guint index, ThrStrip *strip)
{
  guint32 max_depth = find_max_depth (self, height);
  guint32 depth = index;

  if (index >= (guint) MAX (height, 0) / ROW_HEIGHT)
    return FALSE;

  for (guint i = 0; i < self->n_tracks; i++)
    {
      guint32 n_rows = MIN (self->tracks[i]->n_rows, max_depth);

      if (depth < n_rows)
        {
          *strip = (ThrStrip){ top + (int) index * ROW_HEIGHT, ROW_HEIGHT - 1, self->tracks[i], depth };
          return TRUE;
        }
      depth -= n_rows;
    }
  return FALSE;
}

void
thr_slice_stack_probe (const ThrSliceStack *self, const ThrProbe *probe, int top, int height, ThrHit *hit)
{
  ThrStrip strip;
  ThrBand band;

  if (!thr_slice_stack_get_strip (self, top, height, (guint) MAX (probe->y - top, 0) / ROW_HEIGHT, &strip))
    return;
  band = get_band (probe->visibility, strip.track, strip.depth,
                   (ThrBox){ .y = strip.top, .height = strip.height });
  if (strip.track->class->is_flags)
    probe_flags (strip.track, probe, hit);
  else
    thr_slice_band_probe (&band, probe, hit);
}
