/* Collects nested slices as stacks. Each weighs the time in which none of its children ran. */

#include "core/query/flame/collector.h"
#include "core/track/slice-cursor.h"

typedef struct
{
  ThrNodeId node;
  ThrEntryId entry;
  guint32 depth;
  ThrTime end;
  ThrTime covered_until; /* by its children so far */
  ThrTime self_time;
} OpenSlice;

static OpenSlice *
get_innermost (GArray *open)
{
  return open->len > 0 ? &g_array_index (open, OpenSlice, open->len - 1) : NULL;
}

/* Closes the slices that cannot hold one at @depth that starts at @time. */
static void
close_slices (ThrFlameCollector *self, GArray *open, guint32 depth, ThrTime time)
{
  for (OpenSlice *slice;
       (slice = get_innermost (open)) != NULL && (slice->depth >= depth || slice->end <= time);)
    {
      if (thr_flame_collector_keeps (self, slice->entry))
        thr_flame_collector_add (self, slice->entry, slice->node, slice->self_time);
      g_array_set_size (open, open->len - 1);
    }
}

static void
open_slice (ThrFlameCollector *self, GArray *open, const ThrSlicePlace *place)
{
  ThrCallTree *tree = self->profile->tree;
  OpenSlice *parent = get_innermost (open);
  OpenSlice slice = { .entry = place->slice.start_entry,
                      .depth = place->depth,
                      .end = place->slice.end,
                      .covered_until = place->slice.start };
  ThrFrameKind kind = place->track->kind == THR_SLICE_FUNCTION ? THR_FRAME_KERNEL : THR_FRAME_USER;

  /* Times that were rounded can let a child stick out of its parent, or into its sibling. */
  if (parent != NULL)
    {
      slice.covered_until = MAX (slice.covered_until, parent->covered_until);
      slice.end = MIN (slice.end, parent->end);
    }

  slice.self_time = thr_flame_collector_clip (self, slice.covered_until, slice.end);
  if (slice.self_time == 0)
    return;

  if (parent != NULL)
    {
      parent->covered_until = slice.end;
      parent->self_time -= slice.self_time;
    }

  slice.node =
      parent != NULL ? parent->node : thr_flame_collector_enter_task (self, slice.entry, THR_TEXT (""));
  slice.node = thr_call_tree_descend (
      tree, slice.node, thr_call_tree_intern (tree, thr_text_from_string (place->slice.name), kind));
  g_array_append_val (open, slice);
}

static gboolean
collect_track (ThrFlameCollector *self, const ThrSliceTrack *track)
{
  g_autoptr (ThrSliceCursor) cursor = thr_slice_cursor_new ();
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (OpenSlice));
  ThrSlicePlace place;

  thr_slice_cursor_add_track_from (cursor, track, self->query.from);
  while (thr_slice_cursor_next (cursor, &place) && place.slice.start < self->query.to)
    {
      if (thr_flame_collector_must_stop (self))
        return FALSE;

      close_slices (self, open, place.depth, place.slice.start);
      open_slice (self, open, &place);
    }

  close_slices (self, open, 0, G_MAXINT64);
  return TRUE;
}

void
thr_flame_collect_slices (ThrFlameCollector *self)
{
  const GPtrArray *tracks = self->query.tracks->slices;
  ThrSliceKind kind = self->query.source->kind == THR_FLAME_FUNCTIONS ? THR_SLICE_FUNCTION : THR_SLICE_MARKER;

  for (guint i = 0; i < tracks->len; i++)
    {
      const ThrSliceTrack *track = g_ptr_array_index (tracks, i);
      gboolean is_hidden = track->owner.task != THR_TASK_NONE
                           && !(self->query.visibility->task_bits[track->owner.task] & THR_VISIBLE_GRAPH);

      if (track->kind == kind && !is_hidden && !collect_track (self, track))
        return;
    }
}
