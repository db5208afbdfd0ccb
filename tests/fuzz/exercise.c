/* Takes a trace through the trackers, visibility, lanes, flame graphs and the text of its events. */

#include "tests/fuzz/exercise.h"

#include "core/access/arguments.h"
#include "core/analysis/explain/findings.h"
#include "core/analysis/flame/layout.h"
#include "core/analysis/flame/profile.h"
#include "core/analysis/frames.h"
#include "core/analysis/latency/ranking.h"
#include "core/export/report.h"
#include "core/import/formats.h"
#include "core/model/record.h"
#include "core/pixels/ticks.h"
#include "core/pixels/track-lanes.h"
#include "core/session/loader.h"
#include "core/track/waker.h"

#define WIDTH 16

/* A small file can unpack to very many events, and the later ones try nothing new. */
#define MAX_VISITS 256

void
thr_assert_printable (const char *text)
{
  g_assert_true (g_utf8_validate (text, -1, NULL));
  g_assert_null (strpbrk (text, "\033\a\b\r"));
}

static void
assert_printable_and_free (char *text)
{
  thr_assert_printable (text);
  g_free (text);
}

static void
check_model (const ThrTrace *trace)
{
  const ThrEntries *entries = &trace->entries;

  g_assert_true (0 <= trace->start && trace->start <= trace->end && trace->end <= THR_TIME_MAX);
  for (ThrEntryId i = 0; i < entries->length; i++)
    {
      g_assert_true (thr_entries_get_time (entries, i)
                     >= (i > 0 ? thr_entries_get_time (entries, i - 1) : trace->start));
      g_assert_true (thr_entries_get_time (entries, i) <= trace->end);
      g_assert_true (thr_entries_get_task (entries, i) < trace->n_tasks);
      g_assert_true (thr_entries_get_subject (entries, i) < trace->n_tasks
                     || thr_entries_get_subject (entries, i) == THR_TASK_NONE);
      g_assert_true (thr_entries_get_kind (entries, i)->type < trace->types->len);
      g_assert_true (thr_entries_get_kind (entries, i)->stream < trace->n_streams);
    }

  for (guint i = 0; i < trace->types->len; i++)
    assert_printable_and_free (thr_event_type_format_name (thr_trace_get_type (trace, i)));
  for (guint i = 0; i < trace->warnings->len; i++)
    thr_assert_printable (g_ptr_array_index (trace->warnings, i));
  for (guint i = 0; i < trace->notices->len; i++)
    thr_assert_printable (g_ptr_array_index (trace->notices, i));
}

static void
append_frame (ThrText function, gboolean in_kernel, gpointer text)
{
  thr_string_append_printable (text, function);
}

/* The report reads the rest of each record. */
static void
read_details (ThrTrace *trace)
{
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  g_autoptr (GString) text = g_string_new (NULL);

  /* Backwards, as the list reads when it scrolls up. */
  for (ThrEntryId entry = MIN (trace->entries.length, MAX_VISITS); entry-- > 0;)
    {
      const ThrRecord *record = thr_record_reader_read (reader, entry);

      g_assert_nonnull (record->data);
      g_string_truncate (text, 0);
      thr_record_append_flags (record, text);
      thr_record_foreach_frame (record, append_frame, text);
      thr_record_get_context (record);
      thr_trace_find_gap_before (trace, entry);
    }
}

static void
write_report (const ThrVisibility *visibility, const char *format)
{
  guint32 length = visibility->trace->entries.length;
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (ThrBitmap) entries = thr_bitmap_new (length);

  for (ThrEntryId entry = 0; entry < MIN (length, MAX_VISITS); entry++)
    thr_bitmap_set (entries, entry);
  thr_bitmap_index (entries);

  g_assert_true (
      thr_report_write (thr_report_format_find (format), visibility, entries, stream, NULL, NULL, NULL));
  g_assert_true (g_output_stream_write_all (stream, "", 1, NULL, NULL, NULL));
  thr_assert_printable (g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream)));
}

static ThrPixelGrid *
create_grid (const ThrTrace *trace)
{
  return thr_pixel_grid_new (trace, trace->start, trace->end + 1, WIDTH);
}

static void
draw_intervals (ThrIntervals intervals, const ThrPixelGrid *grid)
{
  g_auto (ThrStore) store = { 0 };
  ThrUsageTree *tree = thr_usage_tree_new (&intervals, &store);
  ThrUsage columns[WIDTH];

  intervals.tree = tree;
  thr_usage_fill (&intervals, grid->from, grid->to, WIDTH, columns);
  for (guint x = 0; x < WIDTH; x++)
    g_assert_true (columns[x].last == THR_INTERVAL_NONE || columns[x].last < intervals.length);
  thr_usage_tree_free (tree);
}

static void
draw_cpus (const ThrVisibility *visibility)
{
  g_autoptr (ThrPixelGrid) grid = create_grid (visibility->trace);
  ThrTicks ticks[WIDTH];

  for (guint i = 0; i < MIN (visibility->trace->n_cpus, MAX_VISITS); i++)
    {
      guint32 cpu = i;

      draw_intervals (thr_cpu_usage_get_runs (visibility->cpu_usage, cpu), grid);
      thr_ticks_count_on_cpus (visibility, grid, &cpu, 1, ticks);
      thr_ticks_find_nearest (visibility, cpu, grid->times[WIDTH / 2]);
    }
}

static void
draw_thread (const ThrTracks *tracks, ThrTaskId task, const ThrPixelGrid *grid)
{
  draw_intervals (thr_thread_states_get_intervals (tracks->states, task), grid);
  for (guint32 i = 0; i < MIN (tracks->states->threads[task].length, MAX_VISITS); i++)
    {
      ThrThreadSpan span = thr_thread_states_get (tracks->states, task, i);
      ThrEntryId wake = thr_thread_states_find_wake (tracks->states, task, i);

      g_assert_true (span.start <= span.end);
      if (wake != THR_ENTRY_NONE)
        {
          ThrWaker waker = thr_waker_find (tracks, wake);

          assert_printable_and_free (thr_waker_format (&waker, tracks->trace));
        }
    }
}

static void
check_arguments (ThrSliceRef slice)
{
  g_auto (ThrEntryCursor) cursor = thr_entry_cursor_make ((ThrTrace *) slice.track->trace, THR_ENTRY_NONE);
  g_autoptr (GString) text = g_string_new (NULL);
  ThrSlice facts = thr_slice_ref_get (slice);
  ThrJsonScanner scanner;
  ThrJsonToken object;

  thr_slice_write_arguments (slice, &cursor, &(ThrJson){ text }, NULL);
  thr_assert_printable (text->str);
  scanner = thr_json_scanner_make (thr_text_from_buffer (text));
  g_assert_true (thr_json_scan (&scanner, &object) || scanner.status == THR_JSON_TOO_DEEP);
  g_assert_cmpint (thr_slice_get_cpu_time (&facts, &cursor), >=, -1);
}

static void
draw_slices (const ThrSliceTrack *track, const ThrPixelGrid *grid)
{
  assert_printable_and_free (thr_owner_format (&track->owner, track->trace));
  for (guint32 depth = 0; depth < MIN (track->n_rows, MAX_VISITS); depth++)
    {
      ThrTime previous_end = G_MININT64;

      for (guint32 i = 0; i < MIN (track->rows[depth].length, MAX_VISITS); i++)
        {
          ThrSlice slice = thr_slice_track_get (track, depth, i);

          g_assert_true (previous_end <= slice.start && slice.start <= slice.end);
          thr_assert_printable (slice.name);
          check_arguments ((ThrSliceRef){ track, depth, i });
          previous_end = slice.end;
        }
      draw_intervals (thr_slice_track_get_intervals (track, depth), grid);
    }
}

static void
draw_counter (const ThrCounter *counter, const ThrPixelGrid *grid)
{
  ThrCounterPixel pixels[WIDTH];

  thr_counter_lane_fill (counter, grid, pixels);
  thr_assert_printable (counter->name);
  assert_printable_and_free (thr_owner_format (&counter->owner, counter->trace));
  assert_printable_and_free (thr_counter_format_sample (counter, counter->length - 1));
  assert_printable_and_free (thr_counter_format_real (counter, pixels[WIDTH - 1].max));
}

static void
draw_flame (const ThrFlameQuery *query)
{
  g_autoptr (ThrFlameProfile) profile = thr_flame_profile_new (query, NULL, NULL);
  g_autoptr (ThrCallTree) reversed = thr_call_tree_reverse (profile->tree, NULL, NULL);

  thr_flame_layout_free (
      thr_flame_layout_new (&(ThrFlameScene){ profile->tree, .focus = THR_NODE_ROOT }, WIDTH, 1));
  thr_flame_layout_free (
      thr_flame_layout_new (&(ThrFlameScene){ reversed, .focus = THR_NODE_ROOT }, WIDTH, 1));
  g_array_unref (thr_flame_list_functions (profile->tree));
}

static void
draw_flames (const ThrVisibility *visibility, const ThrTracks *tracks)
{
  g_autoptr (GPtrArray) sources = thr_flame_list_origins (tracks->trace, tracks);

  for (guint i = 0; i < MIN (sources->len, MAX_VISITS); i++)
    draw_flame (&(ThrFlameQuery){ visibility->trace, g_ptr_array_index (sources, i), tracks,
                                  visibility->filter, G_MININT64, G_MAXINT64 });
}

/* Whatever the events, a path has no holes and its causes add up. */
static void
explain (ThrTracks *tracks, ThrTaskId task)
{
  ThrSubject subject = thr_subject_for_range (tracks->trace, task, G_MININT64, G_MAXINT64);
  g_autoptr (ThrExplanation) explanation = thr_explanation_new (tracks, &subject, NULL, NULL);
  ThrTime time = subject.from, sum = 0;

  for (guint i = 0; i < explanation->steps->len; i++)
    {
      g_assert_cmpint (g_array_index (explanation->steps, ThrCauseStep, i).from, ==, time);
      time = g_array_index (explanation->steps, ThrCauseStep, i).to;
    }
  for (guint i = 0; i < explanation->causes->len; i++)
    sum += thr_explanation_get_cause (explanation, i)->duration;
  g_assert_true (time == subject.to && sum == subject.to - subject.from);
  thr_account_unref (thr_account_new (explanation));
}

static void
draw_tracks (const ThrVisibility *visibility)
{
  ThrTrace *trace = visibility->trace;
  g_autoptr (ThrTracks) tracks = thr_tracks_new (trace, NULL, NULL, NULL);
  g_autoptr (ThrPixelGrid) grid = create_grid (trace);
  ThrRankingQuery query = { .scope = THR_WAIT_SCOPE_WHOLE (THR_WAIT_WAKE_UP), .n_worst = 4 };

  for (ThrTaskId task = 0; task < MIN (trace->n_tasks, MAX_VISITS); task++)
    {
      draw_thread (tracks, task, grid);
      explain (tracks, task);
    }
  for (guint i = 0; i < MIN (tracks->slices->len, MAX_VISITS); i++)
    draw_slices (g_ptr_array_index (tracks->slices, i), grid);
  for (guint i = 0; i < MIN (tracks->counters->len, MAX_VISITS); i++)
    draw_counter (g_ptr_array_index (tracks->counters, i), grid);
  thr_ranking_unref (thr_ranking_new (tracks->states, &query, NULL, NULL));
  g_array_unref (thr_findings_find (&(ThrFindingsQuery){ tracks, G_MININT64, G_MAXINT64 }, NULL, NULL));
  thr_table_unref (thr_frames_list (tracks, NULL));
  for (guint i = 0; i < tracks->flows->len; i++)
    g_assert_nonnull (thr_slice_ref_get (g_array_index (tracks->flows, ThrFlow, i).to).name);
  g_assert_true (thr_tracks_index (tracks, NULL, NULL));
  draw_flames (visibility, tracks);
}

void
thr_exercise_filter (ThrTrace *trace, ThrFilter *filter)
{
  g_autoptr (ThrVisibility) visibility = thr_visibility_new (trace, filter, NULL, NULL);

  draw_cpus (visibility);
}

static void
exercise_trace (ThrTrace *trace)
{
  g_autoptr (ThrVisibility) visibility = thr_visibility_new (trace, NULL, NULL, NULL);

  check_model (trace);
  draw_cpus (visibility);
  draw_tracks (visibility);
  read_details (trace);
  write_report (visibility, "text");
  write_report (visibility, "jsonl");
  write_report (visibility, "csv");
}

gboolean
thr_exercise_file (const ThrImporter *importer, GBytes *bytes)
{
  g_autoptr (ThrInput) input = thr_input_new_from_bytes ("input", bytes);
  g_autoptr (ThrLoader) loader = thr_loader_new ();
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (GError) error = NULL;
  ThrText head = { g_bytes_get_data (bytes, NULL), MIN (g_bytes_get_size (bytes), THR_PROBE_SIZE) };

  /* The probe reads untrusted bytes too, but what it says must not keep them from the parser. */
  if (head.length == 0 || !importer->probe (head))
    thr_format_detect (head, NULL);

  thr_loader_add_input_as (loader, input, 0, importer);
  trace = thr_loader_run (loader, NULL, &error);
  if (trace == NULL)
    {
      thr_assert_printable (error->message);
      return FALSE;
    }

  g_assert_no_error (error);
  exercise_trace (trace);
  return TRUE;
}
