/* Checks what a part would hold, and hands it to the writer for its format. */

#include "core/export/crop.h"

#include "core/base/error.h"
#include "core/export/dat/repack.h"
#include "core/export/part.h"
#include "core/export/report.h"

#include <glib/gi18n.h>

/* A margin is as long as the range, within these. The least is a few frames, or scheduler ticks. */
#define MIN_MARGIN (THR_NS_PER_SECOND / 10)
#define MAX_MARGIN THR_NS_PER_SECOND

typedef struct
{
  ThrEntryId first, end;
} Extent;

gboolean
thr_crop_check_trace (const ThrTrace *trace, GError **error)
{
  if (trace->sources->len > 1)
    return thr_fail (error, THR_ERROR_USAGE, _ ("Only one file of one machine can be cropped at a time"));
  if (trace->entries.length == 0)
    return thr_fail (error, THR_ERROR_UNSUPPORTED, _ ("The trace has no events to crop"));
  return TRUE;
}

gboolean
thr_crop_is_text (const ThrTrace *trace)
{
  const ThrSource *source = g_ptr_array_index (trace->sources, 0);

  return source->class->get_dat_origin == NULL;
}

void
thr_crop_add_margins (ThrCrop *self)
{
  ThrTime from = CLAMP (self->from, 0, THR_TIME_MAX), to = CLAMP (self->to, from, THR_TIME_MAX);
  ThrTime margin = CLAMP (to - from, MIN_MARGIN, MAX_MARGIN);

  self->from = from - margin;
  self->to = to + margin;
}

static Extent
find_extent (const ThrCrop *self, const ThrTrace *trace)
{
  ThrEntryId first = thr_entries_find_time (&trace->entries, self->from);

  return (Extent){ first, thr_entries_find_time (&trace->entries, MAX (self->from, self->to)) };
}

guint32
thr_crop_count_entries (const ThrCrop *self, const ThrTrace *trace)
{
  Extent extent = find_extent (self, trace);

  if (self->entries == NULL)
    return extent.end - extent.first;
  return thr_bitmap_rank (self->entries, extent.end) - thr_bitmap_rank (self->entries, extent.first);
}

static gboolean
lacks_scheduling (const ThrCrop *self, const ThrTrace *trace)
{
  g_auto (ThrPart) part = { 0 };

  if (self->entries != NULL && thr_crop_count_entries (self, trace) > 0)
    thr_part_init (&part, trace, self->from, self->to, self->entries);
  return part.lacks_scheduling;
}

static gboolean
has_more_than_events (const ThrTrace *trace)
{
  for (guint id = 0; id < trace->types->len; id++)
    if (thr_trace_get_type (trace, id)->is_sample || thr_trace_get_type (trace, id)->is_of_app)
      return TRUE;
  return trace->series->len > 0 || trace->processes->len > 0;
}

void
thr_crop_find_warnings (const ThrCrop *self, const ThrTrace *trace, GPtrArray *warnings)
{
  if (lacks_scheduling (self, trace))
    g_ptr_array_add (
        warnings,
        g_strdup (_ ("The filters leave out switches, wake-ups or migrations, so the runs and waits that "
                     "depend on them are unknown in the part. To keep those, save a range of time")));
  if (thr_crop_is_text (trace) && has_more_than_events (trace))
    g_ptr_array_add (
        warnings, g_strdup (_ ("A part of this trace is text, which has its events, but no polled counters, "
                               "stacks of samples, slices of track events, or processes without events")));
}

gboolean
thr_crop_save (const ThrCrop *self,
               ThrTrace *trace,
               const char *path,
               ThrProgress *progress,
               GCancellable *cancellable,
               GError **error)
{
  g_autoptr (ThrInputSet) inputs = thr_trace_list_inputs (trace);
  g_autoptr (ThrOutputFile) output = NULL;
  g_auto (ThrPart) part = { 0 };

  if (!thr_crop_check_trace (trace, error))
    return FALSE;
  if (thr_crop_count_entries (self, trace) == 0)
    return thr_fail (error, THR_ERROR_USAGE, _ ("That leaves no events to save"));

  thr_input_set_add_all (inputs, self->inputs, FALSE);
  output = thr_output_file_open (path, inputs, error);
  if (output == NULL)
    return FALSE;

  thr_part_init (&part, trace, self->from, self->to, self->entries);
  if ((thr_crop_is_text (trace) ? thr_report_write_part : thr_dat_repack) (&part, trace, output, progress,
                                                                           cancellable, error))
    return thr_output_file_commit (output, error);

  thr_output_file_name_error (output, error);
  return FALSE;
}
