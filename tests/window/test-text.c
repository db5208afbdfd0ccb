/* A trace's text and a file's name stay text, wherever the window shows them. */

#include "tests/window/harness.h"
#include "ui/tabs/compare-view.h"
#include "ui/tabs/statistics-view.h"
#include "ui/widgets/table-view.h"

#include <glib/gstdio.h>

/* Markup, an entity, a mnemonic, a format, an escape sequence and an invalid byte. */
#define NASTY "<b>&lt;_%n\033\377"
#define SHOWN "<b>&lt;_%n\\x1b" THR_REPLACEMENT_CHARACTER

#define LINE(task, time, event) "  " task " [000] d..2. 1." time ": " event "\n"
#define SWITCH(from, from_pid, to, to_pid)                                                                   \
  "sched_switch: prev_comm=" from " prev_pid=" from_pid " prev_prio=120 prev_state=S ==> next_comm=" to      \
  " next_pid=" to_pid " next_prio=120"

static const char *const lines[] = {
  "# tracer: nop\n",
  LINE (NASTY "-7", "000000", SWITCH (NASTY, "7", "w" NASTY, "8")),
  LINE ("w" NASTY "-8", "000100", "tracing_mark_write: B|8|" NASTY),
  LINE ("w" NASTY "-8", "000200", "sched_waking: comm=" NASTY " pid=7 prio=120 target_cpu=000"),
  LINE ("w" NASTY "-8", "000300", "irq_handler_entry: irq=1 name=" NASTY),
  LINE ("w" NASTY "-8", "000400", "irq_handler_exit: irq=1 ret=handled"),
  LINE ("w" NASTY "-8", "000500", "tracing_mark_write: C|8|" NASTY "|5"),
  LINE ("w" NASTY "-8", "000600", "tracing_mark_write: E|8"),
  LINE ("w" NASTY "-8", "000700", SWITCH ("w" NASTY, "8", NASTY, "7")),
  LINE (NASTY "-7", "000800", SWITCH (NASTY, "7", "swapper/0", "0")),
  "not an event " NASTY "\n",
  NULL,
};

static void
remove_file (gpointer path)
{
  g_autofree char *folder = g_path_get_dirname (path);

  g_unlink (path);
  g_rmdir (folder);
  g_free (path);
}

static const char *
write_trace (void)
{
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *text = g_strjoinv ("", (char **) lines);
  char *path = g_build_filename (folder, NASTY, NULL);

  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  g_test_queue_destroy (remove_file, path);
  return path;
}

/* Returns how often @text has it, all of which must be whole. */
static guint
check_text (const char *text)
{
  guint count = 0;

  if (text == NULL)
    return 0;

  g_assert_true (g_utf8_validate (text, -1, NULL));
  for (const char *format = text; (format = strstr (format, "%n")) != NULL; format++, count++)
    {
      gsize before = strcspn (SHOWN, "%");

      if ((gsize) (format - text) < before || !g_str_has_prefix (format - before, SHOWN))
        g_error ("“%s” is not as the trace has it", text);
    }
  return count;
}

static guint
check_widget (GtkWidget *widget)
{
  g_autofree char *tooltip = NULL;
  guint count = GTK_IS_LABEL (widget) && gtk_widget_get_mapped (widget)
                    ? check_text (gtk_label_get_text (GTK_LABEL (widget)))
                    : 0;

  g_object_get (widget, "tooltip-text", &tooltip, NULL);
  check_text (tooltip);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    count += check_widget (child);
  return count;
}

#define assert_shows_it(widget) thr_test_wait_until (check_widget (GTK_WIDGET (widget)) > 0)

static void
test_panels (void)
{
  const char *path = write_trace ();
  ThrWindow *window = thr_test_window_new (path);
  ThrTracePage *page = thr_window_get_page (window);
  GtkWidget *statistics = thr_tab_pane_find (thr_trace_page_get_tabs (page), "statistics");
  static const char *const tables[] = { "tasks", "slices", "interrupts", "counters" };

  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, SHOWN " – Thresher");
  g_assert_true (thr_test_window_shows (window, SHOWN ": *"));
  for (ThrEntryId entry = 0; entry < thr_trace_page_get_trace (page)->entries.length; entry++)
    {
      thr_test_window_activate (window, "go-to-entry", "u", entry);
      assert_shows_it (thr_trace_page_get_details (page));
    }

  thr_test_window_activate (window, "show-tab", "s", "latency");
  assert_shows_it (thr_tab_pane_find (thr_trace_page_get_tabs (page), "latency"));
  thr_test_window_activate (window, "next-worst", NULL);
  thr_test_wait_until (thr_test_window_shows (window, SHOWN " waited *"));
  check_widget (GTK_WIDGET (window));

  thr_test_window_activate (window, "show-tab", "s", "statistics");
  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    {
      thr_test_window_activate (window, "statistics-table", "s", tables[i]);
      thr_test_wait_until (!thr_statistics_view_is_busy (THR_STATISTICS_VIEW (statistics)));
      assert_shows_it (statistics);
    }

  thr_test_window_activate (window, "show-tab", "s", "flame");
  assert_shows_it (thr_tab_pane_find (thr_trace_page_get_tabs (page), "flame"));
  thr_test_window_give_file (window, "compare-uri", path);
  thr_test_wait_until (!thr_compare_view_is_busy (
      THR_COMPARE_VIEW (thr_tab_pane_find (thr_trace_page_get_tabs (page), "compare"))));
  assert_shows_it (thr_tab_pane_find (thr_trace_page_get_tabs (page), "compare"));
}

static void
test_dialogs_and_chips (void)
{
  ThrWindow *window = thr_test_window_new (write_trace ());
  ThrTracePage *page = thr_window_get_page (window);

  thr_test_window_activate (window, "files", NULL);
  assert_shows_it (thr_trace_page_find_dialog (page, "files"));
  thr_test_window_activate (window, "filter-tasks", NULL);
  thr_test_find_tick (thr_trace_page_get_filters (page), "<idle> 0", 0);
  assert_shows_it (thr_trace_page_get_filters (page));

  thr_test_window_activate (window, "hide", "(uu)", THR_RULE_TASK,
                            thr_trace_get_entry_task_id (thr_trace_page_get_trace (page), 0));
  assert_shows_it (thr_trace_page_get_filter_bar (page));
}

static void
test_menus_and_notices (void)
{
  const char *path = write_trace ();
  g_autofree char *missing = g_strconcat (path, "-missing", NULL);
  ThrWindow *window = thr_test_window_new (path);
  AdwSplitButton *open = thr_test_find_widget (GTK_WIDGET (window), ADW_TYPE_SPLIT_BUTTON);
  ThrTableView *table;

  adw_split_button_popup (open);
  assert_shows_it (adw_split_button_get_popover (open));
  adw_split_button_popdown (open);

  thr_test_window_activate (window, "set-bookmark", "(xss)", (gint64) 1000000100, SHOWN, SHOWN);
  thr_test_window_activate (window, "remove-bookmark", "x", (gint64) 1000000100);
  thr_test_wait_until (thr_test_window_shows (window, "Removed “" SHOWN "”"));

  thr_test_window_activate (window, "show-tab", "s", "latency");
  thr_test_wait_until ((table = thr_test_find_widget (GTK_WIDGET (window), THR_TYPE_TABLE_VIEW)) != NULL);
  thr_table_view_select_row (table, 0);
  thr_table_view_show_menu (table, 0, 0);
  thr_test_wait_until (thr_test_window_shows (window, "Hide " SHOWN " 7"));

  window = thr_test_window_new (NULL);
  assert_shows_it (window);
  thr_test_window_open (window, missing);
  g_assert_true (thr_test_window_shows (window, "*" SHOWN "-missing: *"));
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_test_add_func ("/window/text/panels", test_panels);
  g_test_add_func ("/window/text/dialogs-and-chips", test_dialogs_and_chips);
  g_test_add_func ("/window/text/menus-and-notices", test_menus_and_notices);
  return thr_test_window_run ();
}
