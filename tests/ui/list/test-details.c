/* What the details panel says, and when. */

#include "tests/ui/list/widget-fixture.h"
#include "ui/details/details.h"

static const char story[] = "100 0 1 task/task_newtask pid=7 comm=init clone_flags=0\n"
                            "110 0 7 task/task_rename pid=7 oldcomm=init newcomm=player\n"
                            "120 0 7 task/task_newtask pid=8 comm=audio clone_flags=65536\n"
                            "lost 0 12\n"
                            "130 0 8 print buf=period: late=-3 device=front left\n";

static void
assert_section (ThrTrace *trace, ThrEntryId entry, ThrFactSection section, const char *pattern)
{
  g_autoptr (GArray) facts = thr_entry_facts_collect (trace, entry);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < facts->len; i++)
    {
      const ThrFact *fact = &g_array_index (facts, ThrFact, i);

      if (fact->section == section)
        g_string_append_printf (text, "%s=%s;", fact->name, fact->value);
    }
  if (!g_pattern_match_simple (pattern, text->str))
    g_assert_cmpstr (text->str, ==, pattern);
}

static ThrEntryId
find_entry (const ThrTrace *trace, const char *name)
{
  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    if (g_str_equal (thr_trace_get_entry_type (trace, entry)->recorded_as->name, name))
      return entry;
  g_assert_not_reached ();
}

static GtkWidget *
find_label (Fixture *f, const char *text)
{
  g_autoptr (GPtrArray) labels = NULL;

  fixture_wait_for_frame (f);
  labels = fixture_find_widgets (f, GTK_TYPE_LABEL);
  for (guint i = 0; i < labels->len; i++)
    if (g_str_equal (gtk_label_get_text (labels->pdata[i]), text))
      return labels->pdata[i];
  return NULL;
}

static void
test_facts (void)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new (story);

  assert_section (trace, 1, THR_FACTS_FIELDS, "pid=7;oldcomm=init;newcomm=player;");
  assert_section (trace, 1, THR_FACTS_MARKER, "");
  assert_section (trace, 2, THR_FACTS_TASK, "Thread=player 7;Also named=init;*");
  assert_section (trace, 3, THR_FACTS_EVENT, "Time=0.000000130;CPU=0;*Lost=12 events just before this one;*");
  assert_section (trace, 3, THR_FACTS_MARKER, "late=-3;device=front left;");
  assert_section (trace, 3, THR_FACTS_TASK, "Thread=audio 8;Process=player 7;Parent=* 1;");
}

static void
test_symbols (void)
{
  g_autoptr (ThrTrace) trace = thr_test_load ("small.dat");

  assert_section (trace, find_entry (trace, "print"), THR_FACTS_FIELDS,
                  "ip=0xffff* (tracing_mark_write);buf=*");
}

static void
test_stack_of_next_event (void)
{
  static const char text[] = "# tracer: nop\n"
                             "  app-7 [000] ..... 1.000001: cpu_idle: state=1 cpu_id=0\n"
                             "  app-8 [001] ..... 1.000002: cpu_idle: state=1 cpu_id=1\n"
                             "  app-7 [000] ..... 1.000003: <stack trace>\n"
                             " => leaf\n"
                             " => caller\n";
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));
  g_autoptr (ThrInput) input = thr_input_new_from_bytes ("stack.txt", bytes);
  g_autoptr (ThrLoader) loader = thr_loader_new ();
  g_autoptr (ThrTrace) trace = NULL;

  thr_loader_add_input (loader, input, 0);
  trace = thr_loader_run (loader, NULL, NULL);
  assert_section (trace, 0, THR_FACTS_STACK, "0=leaf;1=caller;");
  assert_section (trace, 1, THR_FACTS_STACK, "");
  assert_section (trace, 2, THR_FACTS_STACK, "0=leaf;1=caller;");
}

static void
test_follows_selection (void)
{
  g_autoptr (Fixture) f = fixture_new (thr_test_trace_new (story), thr_details_new);
  g_autoptr (GVariant) target = g_variant_ref_sink (g_variant_new_string ("front left"));
  g_autofree char *copied = NULL;
  GtkWidget *value;

  thr_view_state_select (f->view_state, 3);
  g_assert_nonnull (find_label (f, "userspace/period"));
  value = find_label (f, "front left");
  g_assert_true (gtk_label_get_selectable (GTK_LABEL (value)));
  copied = thr_test_copy (value, "facts.copy", target);
  g_assert_cmpstr (copied, ==, "front left");

  thr_view_state_extend_selection (f->view_state, 1);
  g_assert_nonnull (find_label (f, "Event 1, of 3 selected over 20 ns"));
  g_assert_null (find_label (f, "front left"));

  thr_view_state_select (f->view_state, THR_ENTRY_NONE);
  g_assert_null (find_label (f, "Event 1, of 3 selected over 20 ns"));
}

static void
test_added_section (void)
{
  g_autoptr (Fixture) f = fixture_new (thr_test_trace_new (story), thr_details_new);
  GtkWidget *section = gtk_label_new ("A span");

  thr_details_add_section (THR_DETAILS (f->view), section);
  g_assert_nonnull (find_label (f, "A span"));

  gtk_widget_set_visible (section, FALSE);
  g_assert_null (find_label (f, "A span"));
}

static void
test_only_numbers_are_plotted (void)
{
  char late[] = "late", value[] = "-3";
  ThrFact fact = { THR_FACTS_MARKER, late, value, late, THR_VALUE_SIGNED };
  g_autoptr (GMenu) number_menu = thr_fact_menu_new (&fact, 5), text_menu = NULL;
  g_autofree char *field = NULL;
  guint32 type;

  g_assert_true (
      g_menu_model_get_item_attribute (G_MENU_MODEL (number_menu), 1, "target", "(us)", &type, &field));
  g_assert_cmpuint (type, ==, 5);
  g_assert_cmpstr (field, ==, "late");

  fact.kind = THR_VALUE_STRING;
  text_menu = thr_fact_menu_new (&fact, 5);
  g_assert_cmpint (g_menu_model_get_n_items (G_MENU_MODEL (text_menu)), ==,
                   g_menu_model_get_n_items (G_MENU_MODEL (number_menu)) - 1);
}

int
main (int argc, char **argv)
{
  gtk_test_init (&argc, &argv, NULL);
  adw_init ();
  g_test_add_func ("/details/facts", test_facts);
  g_test_add_func ("/details/symbols", test_symbols);
  g_test_add_func ("/details/stack-of-next-event", test_stack_of_next_event);
  g_test_add_func ("/details/follows-selection", test_follows_selection);
  g_test_add_func ("/details/added-section", test_added_section);
  g_test_add_func ("/details/only-numbers-are-plotted", test_only_numbers_are_plotted);
  return g_test_run ();
}
