/* Uses the real window at random, without waiting for its workers. Any warning, crash or
 * sanitizer report fails the test, and so does anything that outlives the windows.
 *
 *   usage: test-random [FIRST_SEED [N_ROUNDS [N_STEPS]]]
 *
 * A seed fixes the choices but not the timing, so a fault may need a few runs to show again. */

#include "tests/random/census.h"
#include "tests/random/user.h"
#include "tests/support/scratch.h"

#include <glib/gstdio.h>

#define MAX_WINDOWS 2
#define MAX_EVENTS_OF_STEP 100
#define MAX_WAIT_FOR_WORKERS_S 30

/* Fonts, icons and styles are cached on first use, which can be in any round. */
#define HEAP_ALLOWANCE ((gsize) 24 << 20)

/* Defined if the program has ASan. */
void asan_print_stack (void) __asm__("__sanitizer_print_stack_trace") __attribute__ ((weak));

static guint first_seed = 1, n_rounds = 3, n_steps = 120;

static void
run_main_loop (guint milliseconds)
{
  gint64 end = g_get_monotonic_time () + milliseconds * G_TIME_SPAN_MILLISECOND;

  /* Whatever the pause, the last step's events are handled. */
  gdk_display_sync (gdk_display_get_default ());
  for (guint i = 0; i < MAX_EVENTS_OF_STEP && g_main_context_pending (NULL); i++)
    g_main_context_iteration (NULL, FALSE);

  while (g_get_monotonic_time () < end)
    if (!g_main_context_iteration (NULL, FALSE))
      g_usleep (1000);
}

static gboolean
is_file_chooser (gpointer window)
{
  return g_str_has_prefix (G_OBJECT_TYPE_NAME (window), "GtkFileChooser");
}

/* The user must not start a recording, follow a link, or pick a file outside the scratch folder. */
static void
disarm_window (GListModel *windows, guint position, guint n_removed, guint n_added)
{
  g_autoptr (GtkWidget) window = n_added > 0 ? g_list_model_get_item (windows, position) : NULL;

  if (THR_IS_WINDOW (window))
    g_action_map_remove_action (G_ACTION_MAP (window), "record");
  else if (window != NULL && is_file_chooser (window))
    gtk_widget_set_sensitive (window, FALSE);
}

static GtkWidget *
find_popover (GtkWidget *widget)
{
  GtkWidget *found = NULL;

  if (!gtk_widget_get_mapped (widget))
    return NULL;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_popover (child);
  return found == NULL && GTK_IS_POPOVER (widget) ? widget : found;
}

/* The newest windows are on top. */
static void
look_at_screen (ThrRandomUser *user)
{
  GListModel *windows = gtk_window_get_toplevels ();
  GtkWidget *popover;

  user->window = NULL;
  user->front = NULL;
  for (guint i = g_list_model_get_n_items (windows); i-- > 0 && user->window == NULL;)
    {
      g_autoptr (GtkWidget) window = g_list_model_get_item (windows, i);

      if (user->front == NULL && gtk_widget_get_mapped (window))
        user->front = window;
      if (THR_IS_WINDOW (window))
        user->window = THR_WINDOW (window);
    }
  if (user->front == NULL)
    user->front = GTK_WIDGET (user->window);
  else if ((popover = find_popover (user->front)) != NULL)
    user->front = popover;
}

/* A window that is dragged by its title or edge would not be where the pointer is aimed. */
static void
fix_in_place (GtkWidget *widget)
{
  if (GTK_IS_WINDOW (widget))
    gtk_window_set_decorated (GTK_WINDOW (widget), FALSE);
  if (GTK_IS_WINDOW_HANDLE (widget))
    {
      g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

      for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
        {
          g_autoptr (GtkEventController) controller = g_list_model_get_item (controllers, i);

          gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_NONE);
        }
    }
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    fix_in_place (child);
}

/* Nobody can use or close a window before it is on the screen. */
static void
wait_for_screen (ThrRandomUser *user)
{
  look_at_screen (user);
  while (user->front != NULL && gtk_widget_get_width (user->front) == 0)
    {
      run_main_loop (5);
      look_at_screen (user);
    }
  if (user->front != NULL)
    fix_in_place (user->front);
}

static void
resize_window (ThrRandomUser *user)
{
  int width = g_rand_int_range (user->random, 600, 1400), height = g_rand_int_range (user->random, 400, 860);

  g_test_message ("resize to %d x %d", width, height);
  gtk_window_set_default_size (GTK_WINDOW (user->window), width, height);
}

static void
new_window (ThrRandomUser *user)
{
  GApplication *application = g_application_get_default ();

  if (g_list_length (gtk_application_get_windows (GTK_APPLICATION (application))) >= MAX_WINDOWS)
    return;
  g_test_message ("new window");
  g_action_group_activate_action (G_ACTION_GROUP (application), "new-window", NULL);
  look_at_screen (user);
  thr_random_open (user);
}

static void
close_window (ThrRandomUser *user)
{
  g_test_message ("close the window");
  gtk_window_close (GTK_WINDOW (user->window));
}

static gboolean
close_dialog (gpointer dialog)
{
  gtk_window_close (dialog);
  return G_SOURCE_REMOVE;
}

/* GTK 4.22's own dialogs crash if they are closed from outside the main loop, or while the
 * file chooser is still looking at its folder. */
static void
close_front (ThrRandomUser *user)
{
  if (THR_IS_WINDOW (user->front))
    return;
  g_test_message ("close %s", G_OBJECT_TYPE_NAME (user->front));
  if (GTK_IS_POPOVER (user->front))
    gtk_popover_popdown (GTK_POPOVER (user->front));
  else if (g_str_has_prefix (G_OBJECT_TYPE_NAME (user->front), "Gtk"))
    g_timeout_add_full (G_PRIORITY_LOW, 300, close_dialog, g_object_ref (user->front), g_object_unref);
  else
    gtk_window_close (GTK_WINDOW (user->front));
}

static void
reload (ThrRandomUser *user)
{
  g_test_message ("reload");
  g_action_group_activate_action (G_ACTION_GROUP (user->window), "reload", NULL);
}

/* Most of the window is out of reach until a trace is loaded. */
static void
wait_for_load (ThrRandomUser *user)
{
  g_autoptr (ThrWindow) window = g_object_ref (user->window);

  g_test_message ("wait");
  thr_test_wait_until (!thr_window_is_loading (window));
  if (gtk_widget_get_mapped (GTK_WIDGET (window)) && thr_window_get_page (window) == NULL)
    thr_random_open (user);
  run_main_loop (200);
}

static const struct
{
  guint weight;
  void (*take) (ThrRandomUser *user);
} steps[] = {
  { 50, thr_random_activate },
  { 40, thr_random_use_pointer },
  { 45, thr_random_use_control },
  { 30, thr_random_press_keys },
  { 12, close_front },
  { 12, wait_for_load },
  { 4, thr_random_open },
  { 3, reload },
  { 1, thr_random_overwrite_file },
  { 2, resize_window },
  { 1, new_window },
  { 2, close_window },
};

static void
take_step (ThrRandomUser *user)
{
  guint total = 0, choice, i;

  for (i = 0; i < G_N_ELEMENTS (steps); i++)
    total += steps[i].weight;
  choice = thr_random_below (user, total);
  for (i = 0; choice >= steps[i].weight; i++)
    choice -= steps[i].weight;

  wait_for_screen (user);
  if (user->window == NULL)
    new_window (user);
  else if (!gtk_widget_get_sensitive (user->front))
    close_front (user);
  else
    steps[i].take (user);
}

static void
close_everything (ThrRandomUser *user)
{
  gint64 deadline = g_get_monotonic_time () + MAX_WAIT_FOR_WORKERS_S * G_TIME_SPAN_SECOND;
  g_autofree char *survivors = NULL;

  g_test_message ("quit");
  do
    {
      wait_for_screen (user);
      if (user->front != NULL)
        close_front (user);
      g_action_group_activate_action (G_ACTION_GROUP (g_application_get_default ()), "quit", NULL);
      run_main_loop (100);
      g_free (survivors);
      survivors = thr_census_list_survivors ();
    }
  while (survivors != NULL && g_get_monotonic_time () < deadline);
  g_assert_cmpstr (survivors, ==, NULL);
}

static void
play_round (guint seed)
{
  static const guint pauses_ms[] = { 0, 0, 2, 10, 20, 40, 80 };
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  ThrRandomUser user = { .random = random };

  g_test_message ("seed %u", seed);
  thr_random_write_files (&user);
  for (guint i = 0; i < n_steps; i++)
    {
      take_step (&user);
      run_main_loop (thr_random_pick (&user, pauses_ms));
      thr_census_take ();
    }
  close_everything (&user);
}

static const char *
get_message (const GLogField *fields, gsize n_fields)
{
  for (gsize i = 0; i < n_fields; i++)
    if (g_str_equal (fields[i].key, "MESSAGE"))
      return fields[i].value;
  return "";
}

/* GTK 4.8 says the first of its own widgets when a grab takes away the release of a button,
 * and the second now and then of two buttons in its file chooser. */
static gboolean
is_about_gtk_itself (const char *message)
{
  gpointer widget;

  return g_str_has_prefix (message, "Broken accounting of active state")
         || (sscanf (message, "Trying to snapshot GtkButton %p", &widget) == 1
             && is_file_chooser (gtk_widget_get_root (widget)));
}

/* Fails the test but goes on, so that one long run finds many faults. */
static GLogWriterOutput
write_log (GLogLevelFlags level, const GLogField *fields, gsize n_fields, gpointer data)
{
  if (level & (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING)
      && !is_about_gtk_itself (get_message (fields, n_fields)))
    {
      g_test_fail ();
      if (asan_print_stack != NULL)
        asan_print_stack ();
    }
  return g_log_writer_default (level, fields, n_fields, data);
}

static void
test_random_use (void)
{
  gsize first_heap = 0;

  g_log_set_always_fatal (G_LOG_FATAL_MASK);
  g_log_set_writer_func (write_log, NULL, NULL);
  g_assert_cmpint (g_chdir (thr_test_get_scratch_folder ()), ==, 0);
  g_action_map_remove_action (G_ACTION_MAP (g_application_get_default ()), "about");
  g_signal_connect (gtk_window_get_toplevels (), "items-changed", G_CALLBACK (disarm_window), NULL);

  for (guint round = 0; round < n_rounds; round++)
    {
      gsize heap;

      play_round (first_seed + round);
      heap = thr_get_heap_in_use ();
      g_test_message ("heap in use: %zu KiB", heap >> 10);
      if (round == 0)
        first_heap = heap;
      g_assert_cmpuint (heap, <=, first_heap + HEAP_ALLOWANCE);
    }
  g_assert_cmpint (g_chdir ("/"), ==, 0);
}

int
main (int argc, char **argv)
{
  guint *const settings[] = { &first_seed, &n_rounds, &n_steps };

  thr_test_window_init (&argc, &argv);
  for (int i = 1; i < argc && i <= (int) G_N_ELEMENTS (settings); i++)
    *settings[i - 1] = g_ascii_strtoull (argv[i], NULL, 10);
  g_test_add_func ("/window/random-use", test_random_use);
  return thr_test_window_run ();
}
