/* Uses each feature of the real window on a trace, and prints one JSON object. For each it has the seconds
 * of processor time that it took, and the longest stall of the main loop meanwhile.
 *
 *   tests/ui/run-on-display window-bench FILE [FEATURE…] */

#include "core/filter/choices.h"
#include "tests/window/harness.h"
#include "ui/widgets/dialogs.h"

#include <stdio.h>
#include <sys/resource.h>

#define FRAMES_PER_ZOOM 5
#define N_BOOKMARKS 5000

/* Work is done once the program has used less than this share of a core for this long. */
#define QUIET_SHARE 0.15
#define QUIET_MS 200

static double launch_time;
static char **wanted;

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
get_cpu_time (void)
{
  struct timespec time;

  clock_gettime (CLOCK_PROCESS_CPUTIME_ID, &time);
  return (double) time.tv_sec + (double) time.tv_nsec / 1e9;
}

static void
run_for (guint milliseconds)
{
  double end = now () + milliseconds / 1e3;

  while (now () < end)
    g_main_context_iteration (NULL, TRUE);
}

static void
wait_for_quiet (void)
{
  double last_busy = now ();

  while (now () - last_busy < QUIET_MS / 1e3)
    {
      double cpu_time = get_cpu_time (), start = now ();

      run_for (QUIET_MS / 10);
      if (get_cpu_time () - cpu_time > QUIET_SHARE * (now () - start))
        last_busy = now ();
    }
}

static void
print_peak (const char *key)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  printf (", \"%s\": %ld", key, usage.ru_maxrss >> 10);
}

static void
open_file (ThrWindow *window, const char *path)
{
  g_autoptr (ThrSession) session = thr_session_new ();

  thr_session_add_file (session, path, 0);
  thr_window_open (window, session);
  while (thr_window_get_page (window) == NULL && thr_window_is_loading (window))
    g_main_context_iteration (NULL, TRUE);
  g_assert_nonnull (thr_window_get_page (window));
  thr_test_wait_for_frame (GTK_WIDGET (window));
  printf (", \"first_picture_s\": %.6f", now () - launch_time);

  while (thr_window_is_loading (window))
    g_main_context_iteration (NULL, TRUE);
  printf (", \"whole_picture_s\": %.6f", now () - launch_time);
  wait_for_quiet ();
  print_peak ("tracks_peak_mib");
}

static void
note_first_time (double *time)
{
  *time = *time > 0 ? *time : now ();
}

/* Until the views have the new flags. */
static void
time_rule (ThrWindow *window, ThrRuleKind kind, guint32 id, const char *key)
{
  ThrDocument *document = thr_test_window_get_document (window);
  g_autoptr (ThrRule) rule = thr_rule_new (kind, THR_RULE_HIDE, THR_VISIBLE_ALL, &id, 1);
  double start = now (), end = 0;
  gulong handler =
      g_signal_connect_swapped (document, "visibility-changed", G_CALLBACK (note_first_time), &end);

  thr_document_replace_rule (document, NULL, rule);
  wait_for_quiet ();
  g_signal_handler_disconnect (document, handler);
  printf (", \"%s\": %.6f", key, end - start);
  thr_document_undo (document);
  wait_for_quiet ();
}

static void
filter (ThrWindow *window, const char *path)
{
  const ThrTrace *trace = thr_document_get_trace (thr_test_window_get_document (window));
  ThrViewState *state = thr_test_window_get_view_state (window);
  ThrEntryId entry = trace->entries.length / 2;

  while (entry + 1 < trace->entries.length && thr_task_is_idle (thr_trace_get_entry_task (trace, entry)))
    entry++;
  time_rule (window, THR_RULE_EVENT, thr_trace_get_entry_type_id (trace, entry), "event_rule_s");
  time_rule (window, THR_RULE_TASK, thr_trace_get_entry_task_id (trace, entry), "task_rule_s");
  thr_view_state_zoom (state, 0.01, thr_trace_get_entry_time (trace, entry));
  wait_for_quiet ();
  time_rule (window, THR_RULE_TASK, thr_trace_get_entry_task_id (trace, entry), "zoomed_task_rule_s");
  thr_view_state_fit (state);
}

static void
list_bookmarks (ThrWindow *window, const char *path)
{
  const ThrTrace *trace = thr_document_get_trace (thr_test_window_get_document (window));
  ThrBookmarks *bookmarks = thr_view_state_get_bookmarks (thr_test_window_get_view_state (window));

  for (guint i = 0; i < N_BOOKMARKS; i++)
    thr_bookmarks_set (bookmarks, trace->start + (trace->end - trace->start) / N_BOOKMARKS * i, NULL,
                       "A note");
  thr_test_window_activate (window, "bookmarks", NULL);
  wait_for_quiet ();
  thr_bookmarks_remove (bookmarks, trace->start);
  wait_for_quiet ();
  gtk_window_destroy (thr_trace_page_find_dialog (thr_window_get_page (window), "bookmarks"));
  thr_bookmarks_reset (bookmarks, trace->time_unit);
}

static void
compare (ThrWindow *window, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *uri = g_file_get_uri (file);

  g_action_group_activate_action (G_ACTION_GROUP (window), "compare-uri", g_variant_new_string (uri));
}

static void
use_palette (ThrWindow *window, const char *path)
{
  GtkWindow *palette;

  thr_test_window_activate (window, "palette", NULL);
  palette = thr_widget_find_dialog (GTK_WIDGET (window), "palette");
  wait_for_quiet ();
  gtk_editable_set_text (GTK_EDITABLE (thr_test_find_widget (GTK_WIDGET (palette), GTK_TYPE_SEARCH_ENTRY)),
                         "1");
  wait_for_quiet ();
  gtk_window_destroy (palette);
}

static void
search (ThrWindow *window, const char *path)
{
  thr_test_window_activate (window, "search-for", "s", "rcu_preempt");
  wait_for_quiet ();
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

/* The means at the slowest zoom. A warm frame is of a place that has just been seen. */
static void
time_frames (ThrWindow *window, const char *path)
{
  const ThrTrace *trace = thr_document_get_trace (thr_test_window_get_document (window));
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  double slowest_lanes = 0, slowest_warm_lanes = 0;
  double slowest_paint = 0;

  for (ThrTime span = (trace->end - trace->start) / 10 * 9; span > 1000; span /= 2)
    {
      double lanes = 0, warm_lanes = 0, paint = 0, warm_paint = 0;

      for (guint frame = 0; frame < FRAMES_PER_ZOOM; frame++)
        {
          ThrTime middle =
              thr_trace_get_entry_time (trace, (gsize) (g_rand_double (rand) * trace->entries.length));
          ThrTime from = CLAMP (middle - span / 2, trace->start, trace->end - span) - frame;

          time_frame (window, from, from + span - frame, &lanes, &paint);
          time_frame (window, from + 1, from + span - frame, &warm_lanes, &warm_paint);
        }
      slowest_lanes = MAX (slowest_lanes, lanes / FRAMES_PER_ZOOM);
      slowest_warm_lanes = MAX (slowest_warm_lanes, warm_lanes / FRAMES_PER_ZOOM);
      slowest_paint = MAX (slowest_paint, paint / FRAMES_PER_ZOOM);
    }
  printf (", \"lanes_s\": %.6f, \"warm_lanes_s\": %.6f, \"paint_s\": %.6f", slowest_lanes, slowest_warm_lanes,
          slowest_paint);
  thr_view_state_fit (thr_test_window_get_view_state (window));
}

/* A function, or actions that are each waited for. */
static const struct
{
  const char *name;
  void (*use) (ThrWindow *window, const char *path);
  const char *actions;
} features[] = {
  { "open", open_file },
  { "frames", time_frames },
  { "rules", filter },
  { "search", search },
  { "filters", use_dialog },
  { "lanes", NULL, "lanes show-filters" },
  { "palette", use_palette },
  { "steps", NULL, "next-row next-of-task next-run go-to-waker next-lane next-bar explain zoom-fit" },
  { "bookmarks", list_bookmarks },
  { "findings", NULL, "show-tab::findings" },
  { "latency", NULL, "show-tab::latency next-worst zoom-fit" },
  { "slices", NULL, "show-tab::slices next-longest zoom-fit" },
  { "statistics", NULL,
    "show-tab::statistics statistics-table::tasks statistics-table::slices statistics-table::counters" },
  { "pan", NULL,
    "statistics-table::tasks statistics-range::visible zoom-in pan-left pan-right statistics-range::whole zoom-fit" },
  { "flame", NULL, "show-tab::flame flame-reverse flame-functions flame-reverse" },
  { "compare", compare },
  { "compared", NULL, "compare-table::slices compare-table::tasks" },
};

static void
activate_in_turn (ThrWindow *window, const char *actions)
{
  g_auto (GStrv) words = g_strsplit (actions, " ", -1);

  for (char **word = words; *word != NULL; word++)
    {
      g_autofree char *name = NULL;
      g_autoptr (GVariant) target = NULL;

      g_assert_true (g_action_parse_detailed_name (*word, &name, &target, NULL));
      g_assert_true (g_action_group_has_action (G_ACTION_GROUP (window), name));
      g_action_group_activate_action (G_ACTION_GROUP (window), name, target);
      if (word[1] != NULL)
        wait_for_quiet ();
    }
}

static void
measure (gconstpointer path)
{
  ThrWindow *window = thr_window_new (GTK_APPLICATION (g_application_get_default ()));

  /* A fading cursor would pass for work. */
  g_object_set (gtk_settings_get_default (), "gtk-cursor-blink", FALSE, NULL);
  gtk_window_set_default_size (GTK_WINDOW (window), 1440, 900);
  gtk_window_present (GTK_WINDOW (window));
  printf ("{\"window_s\": %.6f", now () - launch_time);

  for (gsize i = 0; i < G_N_ELEMENTS (features); i++)
    {
      double start = now (), cpu_time = get_cpu_time ();
      Pulse pulse = { .last_beat = start };
      guint source;

      if (i > 0 && wanted[0] != NULL && !g_strv_contains ((const char *const *) wanted, features[i].name))
        continue;

      source = g_timeout_add_full (G_PRIORITY_HIGH, 4, beat, &pulse, NULL);
      if (features[i].use != NULL)
        features[i].use (window, path);
      else
        activate_in_turn (window, features[i].actions);
      wait_for_quiet ();
      g_source_remove (source);
      printf (", \"%s_work_s\": %.6f, \"%s_stall_s\": %.6f", features[i].name, get_cpu_time () - cpu_time,
              features[i].name, pulse.longest);
      fflush (stdout);
    }
  print_peak ("peak_mib");
  puts ("}");
  gtk_window_destroy (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  launch_time = now ();
  thr_test_window_init (&argc, &argv);
  g_assert_cmpint (argc, >=, 2);
  wanted = argv + 2;
  g_test_add_data_func ("/window", argv[1], measure);
  return thr_test_window_run ();
}
