/* Checks what a part would hold, and hands it to the writer for its format. */

#include "core/export/crop.h"

#include "core/base/error.h"
#include "core/export/dat/repack.h"
#include "core/export/report-format.h"
#include "core/track/thread-states.h"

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

/* Between the first and the last entry that it keeps. */
static gboolean
drops_scheduling (const ThrCrop *self, const ThrTrace *trace)
{
  Extent extent = find_extent (self, trace);
  ThrEntryId last;

  if (self->entries == NULL || thr_crop_count_entries (self, trace) == 0)
    return FALSE;

  last = thr_bitmap_previous (self->entries, extent.end);
  for (ThrEntryId entry = thr_bitmap_next (self->entries, extent.first); entry < last; entry++)
    {
      ThrRole role = thr_trace_get_entry_type (trace, entry)->role;

      if ((role == THR_ROLE_SWITCH || thr_role_is_wake (role)) && !thr_bitmap_get (self->entries, entry))
        return TRUE;
    }
  return FALSE;
}

static gboolean
has_more_than_events (const ThrTrace *trace)
{
  for (guint id = 0; id < trace->types->len; id++)
    if (thr_trace_get_type (trace, id)->is_sample)
      return TRUE;
  return trace->polled->len > 0 || trace->processes->len > 0;
}

void
thr_crop_find_warnings (const ThrCrop *self, const ThrTrace *trace, GPtrArray *warnings)
{
  if (drops_scheduling (self, trace))
    g_ptr_array_add (
        warnings,
        g_strdup (_ ("The filters leave out switches or wake-ups, so the part will not show the same "
                     "runs and latencies. To keep those, save a range of time")));
  if (thr_crop_is_text (trace) && has_more_than_events (trace))
    g_ptr_array_add (
        warnings, g_strdup (_ ("A part of this trace is text, which has its events, but no polled counters, "
                               "stacks of samples, or processes without events")));
}

/* As comments, which other programs skip. A main thread's name is cut short, or in no event at all. */
static gboolean
write_process_names (const ThrTrace *trace,
                     const ThrBitmap *tasks,
                     GOutputStream *stream,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (ThrBitmap) main_threads = thr_bitmap_new (trace->n_tasks);
  g_autoptr (GString) lines = g_string_new (NULL);

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    if (thr_bitmap_get (tasks, task) && trace->tasks[task].process != NULL)
      thr_bitmap_set (main_threads, trace->tasks[task].process->main_thread);

  for (guint i = 0; i < trace->processes->len; i++)
    {
      const ThrProcess *process = trace->processes->pdata[i];

      if (process->name != NULL && thr_bitmap_get (main_threads, process->main_thread))
        g_string_append_printf (lines, "# process: %d %s\n", process->pid, process->name);
    }
  return g_output_stream_write_all (stream, lines->str, lines->len, NULL, cancellable, error);
}

static gboolean
write_text (const ThrCrop *self,
            ThrTrace *trace,
            ThrOutputFile *output,
            ThrProgress *progress,
            GCancellable *cancellable,
            GError **error)
{
  g_autoptr (ThrVisibility) visibility = thr_visibility_new (trace, NULL, cancellable, error);
  g_autoptr (ThrBitmap) entries = thr_bitmap_new (trace->entries.length);
  g_autoptr (ThrBitmap) tasks = thr_bitmap_new (trace->n_tasks);
  GOutputStream *stream = thr_output_file_get_stream (output);
  Extent extent = find_extent (self, trace);

  for (ThrEntryId entry = extent.first; entry < extent.end; entry++)
    if (self->entries == NULL || thr_bitmap_get (self->entries, entry))
      {
        thr_bitmap_set (entries, entry);
        thr_bitmap_set (tasks, trace->entries.task[entry]);
      }
  return visibility != NULL
         && thr_report_write (&thr_report_part, visibility, entries, stream, progress, cancellable, error)
         && write_process_names (trace, tasks, stream, cancellable, error);
}

gboolean
thr_crop_save (const ThrCrop *self,
               ThrTrace *trace,
               const char *path,
               ThrProgress *progress,
               GCancellable *cancellable,
               GError **error)
{
  g_autoptr (ThrOutputFile) output = NULL;

  if (!thr_crop_check_trace (trace, error))
    return FALSE;
  if (thr_trace_has_changed_files (trace))
    return thr_fail_as_changed (error);
  if (thr_crop_count_entries (self, trace) == 0)
    return thr_fail (error, THR_ERROR_USAGE, _ ("That leaves no events to save"));

  output = thr_output_file_open (path, error);
  if (output == NULL)
    return FALSE;
  if ((thr_crop_is_text (trace) ? write_text : thr_dat_repack) (self, trace, output, progress, cancellable,
                                                                error))
    return thr_output_file_commit (output, error);

  thr_output_file_name_error (output, error);
  return FALSE;
}
