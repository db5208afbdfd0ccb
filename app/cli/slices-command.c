/* thresher-cli slices: marker slices, interrupts, system calls and function calls. */

#include "app/cli/commands.h"
#include "core/export/json.h"
#include "core/export/sheet-writer.h"
#include "core/track/slice-track.h"
#include "core/track/tracks.h"

#include <glib/gi18n.h>

/* Deeper slices are indented no further. */
#define MAX_INDENTED_DEPTH 40

static void
write_slice (ThrJson *json, const ThrSlicePlace *place)
{
  const ThrSliceTrack *track = place->track;
  const ThrSlice *slice = &place->slice;
  const ThrTask *task = thr_trace_get_entry_task (track->trace, slice->start_entry);

  thr_json_begin_object (json, NULL);
  thr_json_string (json, "name", slice->name);
  thr_json_string (json, "category", thr_slice_kind_get_category (track->kind));

  /* An interrupt is not the doing of the task that it interrupts. */
  thr_json_pid (json, "tid", track->owner.kind == THR_OWNER_CPU ? THR_PID_UNKNOWN : task->pid);
  thr_json_int (json, "ts", slice->start);
  if (slice->ending == THR_SLICE_CLOSED)
    thr_json_int (json, "dur", slice->end - slice->start);
  else
    thr_json_null (json, "dur");
  thr_json_int (json, "depth", track->kind == THR_SLICE_ASYNC ? 0 : place->depth);

  thr_json_int (json, "cpu",
                track->trace->cpus[thr_trace_get_entry_cpu (track->trace, slice->start_entry)].number);
  if (track->kind == THR_SLICE_ASYNC)
    {
      thr_json_int (json, "pid", track->owner.number);
      thr_json_string (json, "track", track->name);
    }
  thr_json_int (json, "source", track->owner.source->index);
  thr_json_end_object (json);
}

static void
print_json (ThrInvocation *invocation, ThrSliceCursor *cursor)
{
  ThrJson json = { invocation->output };
  ThrSlicePlace place;

  thr_json_begin_array (&json, NULL);
  while (thr_slice_cursor_next (cursor, &place))
    {
      write_slice (&json, &place);
      thr_invocation_flush (invocation);
    }
  thr_json_end_array (&json);
  g_string_append_c (invocation->output, '\n');
}

static void
print_row (GString *output,
           const char *start,
           const char *duration,
           const char *category,
           const char *owner,
           guint32 depth,
           const char *name)
{
  thr_columns_append_right (output, start, 18);
  thr_columns_append_right (g_string_append_c (output, ' '), duration, 11);
  thr_columns_append_left (g_string_append (output, "  "), category, 9);
  thr_columns_append_left (g_string_append_c (output, ' '), owner, 23);
  g_string_append_printf (output, " %*s%s\n", (int) MIN (depth, MAX_INDENTED_DEPTH) * 2, "", name);
}

static char *
format_duration (const ThrInvocation *invocation, const ThrSlice *slice)
{
  if (slice->ending == THR_SLICE_CLOSED)
    return thr_time_format_duration (invocation->trace->time_unit, slice->end - slice->start);
  /* Translators: in place of the duration of a slice; up to 11 characters. */
  return g_strdup (slice->ending == THR_SLICE_OPEN ? _ ("never ends") : _ ("end missing"));
}

static void
print_for_people (ThrInvocation *invocation, ThrSliceCursor *cursor)
{
  ThrSlicePlace place;

  print_row (invocation->output, _ ("Start"), _ ("Duration"), _ ("Kind"), _ ("Lane"), 0, _ ("Name"));
  while (thr_slice_cursor_next (cursor, &place))
    {
      g_autofree char *start = thr_time_format (invocation->trace->time_unit, place.slice.start);
      g_autofree char *duration = format_duration (invocation, &place.slice);
      g_autofree char *owner = thr_owner_format (&place.track->owner, invocation->trace);

      print_row (invocation->output, start, duration, thr_slice_kind_get_category (place.track->kind), owner,
                 place.track->kind == THR_SLICE_ASYNC ? 0 : place.depth, place.slice.name);
      thr_invocation_flush (invocation);
    }
}

ThrExitStatus
thr_slices_command (ThrInvocation *invocation)
{
  gboolean as_json = FALSE;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Print JSON") },
    G_OPTION_ENTRY_NULL,
  };
  ThrExitStatus status = thr_invocation_open (invocation, entries, 0);
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrTracks) tracks = NULL;
  g_autoptr (ThrSliceCursor) cursor = thr_slice_cursor_new ();

  if (status != THR_EXIT_DONE)
    return status;

  tracks = thr_tracks_new_for_set (invocation->trace,
                                   THR_TRACKS_INTERRUPTS | THR_TRACKS_MARKERS | THR_TRACKS_SYSCALLS
                                       | THR_TRACKS_FUNCTIONS,
                                   NULL, NULL, &error);
  if (tracks == NULL)
    return thr_cli_fail (error);

  for (guint i = 0; i < tracks->slices->len; i++)
    {
      const ThrSliceTrack *track = g_ptr_array_index (tracks->slices, i);

      if (track->kind != THR_SLICE_FLAG)
        thr_slice_cursor_add_track (cursor, track);
    }

  if (as_json)
    print_json (invocation, cursor);
  else
    print_for_people (invocation, cursor);
  return THR_EXIT_DONE;
}
