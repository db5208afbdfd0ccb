/* Collects slices straight into the rows of their track. */

#include "core/track/slice-builder.h"

#include "core/base/compare.h"
#include "core/track/arrays.h"
#include "core/track/call-nesting.h"

typedef struct
{
  ThrTime start, end;
} Times;

typedef struct
{
  GArray *slices; /* ThrPackedSlice; never empty */
  GArray *times;  /* Times, or NULL */
} Row;

static void
row_free (gpointer data)
{
  Row *row = data;

  if (row == NULL)
    return;
  g_array_unref (row->slices);
  g_clear_pointer (&row->times, g_array_unref);
  g_free (row);
}

ThrSliceBuilder *
thr_slice_builder_new (const ThrTrace *trace, ThrSliceKind kind, const ThrOwner *owner, char *name)
{
  ThrSliceBuilder *self = g_new0 (ThrSliceBuilder, 1);

  self->trace = trace;
  self->kind = kind;
  self->owner = *owner;
  self->name = name;
  self->rows = g_ptr_array_new_with_free_func (row_free);
  self->stack = g_array_new (FALSE, FALSE, sizeof (guint32));
  return self;
}

void
thr_slice_builder_free (ThrSliceBuilder *self)
{
  g_ptr_array_unref (self->rows);
  g_array_unref (self->stack);
  g_free (self->name);
  g_free (self);
}

/* A depth at which nothing happened has none. */
static guint
count_rows (const ThrSliceBuilder *self)
{
  guint count = 0;

  for (guint depth = 0; depth < self->rows->len; depth++)
    count += g_ptr_array_index (self->rows, depth) != NULL;
  return count;
}

ThrSliceTrack *
thr_slice_builder_finish (ThrSliceBuilder *self, GPtrArray *names)
{
  ThrSliceTrack *track;

  if (self->rows->len == 0)
    return NULL;

  track = g_new0 (ThrSliceTrack, 1);
  track->trace = self->trace;
  track->kind = self->kind;
  track->owner = self->owner;
  track->name = g_steal_pointer (&self->name);
  track->names = g_ptr_array_ref (names);
  track->rows = g_new (ThrSliceRow, count_rows (self));

  for (guint depth = 0; depth < self->rows->len; depth++)
    {
      Row *row = g_ptr_array_index (self->rows, depth);
      ThrSliceRow *finished = &track->rows[track->n_rows];

      if (row == NULL)
        continue;
      finished->length = row->slices->len;
      finished->slices = thr_array_steal_exact (row->slices);
      finished->times = row->times != NULL ? thr_array_steal_exact (row->times) : NULL;
      track->n_slices += finished->length;
      track->n_rows++;
    }

  if (self->has_rough_times)
    thr_slice_track_nest_calls (track);
  return track;
}

static Row *
find_row (const ThrSliceBuilder *self, guint32 depth)
{
  return depth < self->rows->len ? g_ptr_array_index (self->rows, depth) : NULL;
}

static Row *
add_row (ThrSliceBuilder *self, guint32 depth)
{
  Row *row = g_new0 (Row, 1);

  row->slices = g_array_new (FALSE, FALSE, sizeof (ThrPackedSlice));
  if (self->kind == THR_SLICE_FUNCTION)
    row->times = g_array_new (FALSE, FALSE, sizeof (Times));

  while (self->rows->len <= depth)
    g_ptr_array_add (self->rows, NULL);
  self->rows->pdata[depth] = row;
  return row;
}

static ThrPackedSlice *
get_last_slice (const Row *row)
{
  return &g_array_index (row->slices, ThrPackedSlice, row->slices->len - 1);
}

static Times *
get_last_times (const Row *row)
{
  return &g_array_index (row->times, Times, row->times->len - 1);
}

void
thr_slice_builder_open (ThrSliceBuilder *self, guint32 depth, guint32 name_id, ThrEntryId entry)
{
  ThrPackedSlice slice = { entry, entry, name_id, THR_SLICE_OPEN };
  Row *row = find_row (self, depth);

  if (row == NULL)
    row = add_row (self, depth);
  g_array_append_val (row->slices, slice);
  self->last_entry = entry;

  if (row->times != NULL)
    {
      g_array_set_size (row->times, row->slices->len);
      thr_slice_builder_set_times (self, depth, self->trace->entries.time[entry], 0);
    }
}

void
thr_slice_builder_close (ThrSliceBuilder *self, guint32 depth, ThrSliceEnding ending, ThrEntryId entry)
{
  const Row *row = g_ptr_array_index (self->rows, depth);
  ThrPackedSlice *slice = get_last_slice (row);

  slice->end = entry;
  slice->ending = ending;
  self->last_entry = MAX (self->last_entry, entry);

  if (row->times != NULL)
    {
      Times *times = get_last_times (row);

      times->end = MAX (times->start, self->trace->entries.time[entry]);
    }
}

void
thr_slice_builder_restart (ThrSliceBuilder *self, guint32 depth, guint32 name_id, ThrEntryId entry)
{
  *get_last_slice (g_ptr_array_index (self->rows, depth)) =
      (ThrPackedSlice){ entry, entry, name_id, THR_SLICE_OPEN };
  self->last_entry = entry;
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const ThrPackedSlice *) a)->start, ((const ThrPackedSlice *) b)->start);
}

void
thr_slice_builder_rename (ThrSliceBuilder *self, guint32 depth, ThrEntryId entry, guint32 name_id)
{
  Row *row = find_row (self, depth);
  guint index;

  if (row != NULL && g_array_binary_search (row->slices, &(ThrPackedSlice){ entry }, compare_starts, &index))
    g_array_index (row->slices, ThrPackedSlice, index).name_id = name_id;
}

const ThrPackedSlice *
thr_slice_builder_get_last (const ThrSliceBuilder *self, guint32 depth)
{
  const Row *row = find_row (self, depth);

  return row != NULL ? get_last_slice (row) : NULL;
}

void
thr_slice_builder_get_times (const ThrSliceBuilder *self, guint32 depth, ThrTime *start, ThrTime *end)
{
  const Row *row = find_row (self, depth);

  *start = row != NULL ? get_last_times (row)->start : 0;
  *end = row != NULL ? get_last_times (row)->end : 0;
}

void
thr_slice_builder_set_times (ThrSliceBuilder *self, guint32 depth, ThrTime start, ThrTime duration)
{
  const Row *row = g_ptr_array_index (self->rows, depth);
  Times *times = get_last_times (row);
  ThrTime earliest = row->times->len > 1 ? times[-1].end : 0;

  times->start = CLAMP (start, earliest, THR_TIME_MAX);
  times->end = MIN (times->start + duration, THR_TIME_MAX);
}

void
thr_slice_builder_push (ThrSliceBuilder *self, guint32 name_id, ThrEntryId entry)
{
  thr_slice_builder_push_at (self, thr_slice_builder_get_depth (self), name_id, entry);
}

void
thr_slice_builder_push_at (ThrSliceBuilder *self, guint32 depth, guint32 name_id, ThrEntryId entry)
{
  thr_slice_builder_open (self, depth, name_id, entry);
  g_array_append_val (self->stack, depth);
}

static void
end_innermost (ThrSliceBuilder *self, ThrSliceEnding ending, ThrEntryId entry)
{
  thr_slice_builder_close (self, thr_slice_builder_get_depth (self) - 1, ending, entry);
  g_array_remove_index_fast (self->stack, self->stack->len - 1);
}

void
thr_slice_builder_pop (ThrSliceBuilder *self, ThrEntryId entry)
{
  if (self->stack->len > 0)
    end_innermost (self, THR_SLICE_CLOSED, entry);
}

void
thr_slice_builder_cut (ThrSliceBuilder *self, guint32 depth, ThrEntryId entry)
{
  while (thr_slice_builder_get_depth (self) > depth)
    end_innermost (self, THR_SLICE_CUT, entry);
}
