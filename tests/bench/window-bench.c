/* Times the real window on a trace, and prints one JSON object, in seconds.
 *
 *   tests/ui/run-on-display window-bench FILE */

#include "core/filter/choices.h"
#include "tests/window/harness.h"

#include <stdio.h>
#include <sys/resource.h>

#define FRAMES_PER_ZOOM 5

/* Notices how long the main loop stays away. */
typedef struct
{
  double last_beat;
  double longest;
} Pulse;

static double
now (void)
{
  return (double) g_get_monotonic_time () / G_USEC_PER_SEC;
}

static gboolean
beat (gpointer data)
{
  Pulse *pulse = data;
  double time = now ();

  pulse->longest = MAX (pulse->longest, time - pulse->last_beat);
  pulse->last_beat = time;
  return G_SOURCE_CONTINUE;
}

static double
time_longest_stall (ThrWindow *window, void (*work) (ThrWindow *window, const char *path), const char *path)
{
  Pulse pulse = { .last_beat = now () };
  guint source = g_timeout_add_full (G_PRIORITY_HIGH, 2, beat, &pulse, NULL);

  work (window, path);
  while (g_main_context_pending (NULL))
    g_main_context_iteration (NULL, FALSE);
  g_source_remove (source);
  beat (&pulse);
  return pulse.longest;
}

static void
filter (ThrWindow *window, const char *path)
{
  ThrDocument *document = thr_test_window_get_document (window);
  const ThrEntries *entries = &thr_document_get_trace (document)->entries;
  g_autoptr (ThrRule) rule =
      thr_rule_new (THR_RULE_TASK, THR_RULE_HIDE, THR_VISIBLE_ALL,
                    &(ThrTaskId){ thr_entries_get_task (entries, entries->length / 2) }, 1);

  thr_document_replace_rule (document, NULL, rule);
  thr_test_window_settle (window);
  thr_document_undo (document);
  thr_test_window_settle (window);
}

static void
search (ThrWindow *window, const char *path)
{
  thr_test_window_activate (window, "search-for", "s", "rcu_preempt");
  thr_test_wait_until (!g_action_group_get_action_enabled (G_ACTION_GROUP (window), "cancel-search"));
  thr_test_window_activate (window, "search-for", "s", "");
}

/* Opens the page of tasks, searches it, sorts it, and hides and shows all that it has found. */
static void
use_dialog (ThrWindow *window, const char *path)
{
  GtkWidget *dialog = thr_trace_page_get_filters (thr_window_get_page (window));
  GtkWidget *entry;

  thr_test_window_activate (window, "filter-tasks", NULL);
  thr_test_wait_until (thr_test_find_widget (dialog, GTK_TYPE_LIST_VIEW) != NULL);
  entry = thr_test_find_widget (dialog, GTK_TYPE_SEARCH_ENTRY);
  gtk_editable_set_text (GTK_EDITABLE (entry), "1");
  thr_test_wait_until (thr_test_find_label (dialog, "Hide Found") != NULL);
  thr_test_window_settle (window);
  gtk_widget_activate_action (entry, "checklist.sort", "u", THR_BY_NAME);

  thr_test_click (dialog, "Hide Found");
  thr_test_window_settle (window);
  thr_test_click (dialog, "Show Found");
  thr_test_window_settle (window);
  thr_test_window_activate (window, "show-filters", NULL);
}

static void
note_time (GdkFrameClock *clock, double *time)
{
  *time = now ();
}

/* @lanes is for working out and rasterising the graph, and @paint for putting the window on screen. */
static void
time_frame (ThrWindow *window, ThrTime from, ThrTime to, double *lanes, double *paint)
{
  GtkWidget *graph = thr_trace_page_get_graph (thr_window_get_page (window));
  GdkFrameClock *clock = gtk_widget_get_frame_clock (graph);
  g_autoptr (GtkSnapshot) snapshot = gtk_snapshot_new ();
  double start = now ();
  double end = 0;
  gulong handlers[2];

  thr_view_state_set_range (thr_test_window_get_view_state (window), from, to);
  gtk_widget_snapshot_child (gtk_widget_get_parent (graph), graph, snapshot);
  *lanes += now () - start;

  handlers[0] = g_signal_connect (clock, "before-paint", G_CALLBACK (note_time), &start);
  handlers[1] = g_signal_connect (clock, "after-paint", G_CALLBACK (note_time), &end);
  gtk_widget_queue_draw (graph);
  thr_test_wait_until (end > 0);
  g_signal_handler_disconnect (clock, handlers[0]);
  g_signal_handler_disconnect (clock, handlers[1]);
  *paint += end - start;
}

/* The means at the slowest zoom. */
static void
time_frames (ThrWindow *window)
{
  const ThrTrace *trace = thr_document_get_trace (thr_test_window_get_document (window));
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  double slowest_lanes = 0;
  double slowest_paint = 0;

  for (ThrTime span = (trace->end - trace->start) / 10 * 9; span > 1000; span /= 4)
    {
      double lanes = 0;
      double paint = 0;

      for (guint frame = 0; frame < FRAMES_PER_ZOOM; frame++)
        {
          ThrTime middle =
              thr_trace_get_entry_time (trace, (gsize) (g_rand_double (rand) * trace->entries.length));
          ThrTime from = CLAMP (middle - span / 2, trace->start, trace->end - span) - frame;

          time_frame (window, from, from + span - frame, &lanes, &paint);
        }
      slowest_lanes = MAX (slowest_lanes, lanes / FRAMES_PER_ZOOM);
      slowest_paint = MAX (slowest_paint, paint / FRAMES_PER_ZOOM);
    }
  printf (", \"lanes_s\": %.6f, \"paint_s\": %.6f", slowest_lanes, slowest_paint);
}

static void
measure (gconstpointer path)
{
  ThrWindow *window = thr_test_window_new (NULL);
  struct rusage usage;

  gtk_window_set_default_size (GTK_WINDOW (window), 1440, 900);
  thr_test_window_settle (window);

  printf ("{\"load_stall_s\": %.6f", time_longest_stall (window, thr_test_window_open, path));
  g_assert_nonnull (thr_window_get_page (window));
  printf (", \"filter_stall_s\": %.6f", time_longest_stall (window, filter, path));
  printf (", \"search_stall_s\": %.6f", time_longest_stall (window, search, path));
  printf (", \"dialog_stall_s\": %.6f", time_longest_stall (window, use_dialog, path));
  time_frames (window);
  getrusage (RUSAGE_SELF, &usage);
  printf (", \"peak_mib\": %ld}\n", usage.ru_maxrss >> 10);
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_assert_cmpint (argc, ==, 2);
  g_test_add_data_func ("/window", argv[1], measure);
  return thr_test_window_run ();
}
