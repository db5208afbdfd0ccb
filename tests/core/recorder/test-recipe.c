/* What a recipe accepts, which events it chooses, and how it is written down. */

#include "core/base/error.h"
#include "core/recorder/recipe.h"

static const char *const available[] = {
  "irq:softirq_entry",  "sched:sched_switch", "sched:sched_wakeup",
  "sched:sched_waking", "task:task_newtask",  NULL,
};

/* @settings are "NAME VALUE", with semicolons between them. */
static ThrRecipe *
make_recipe (const char *settings, GError **error)
{
  g_auto (GStrv) lines = g_strsplit (settings, ";", 0);
  g_autoptr (ThrRecipe) recipe = thr_recipe_new ();

  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_auto (GStrv) words = g_strsplit (lines[i], " ", 2);

      if (!thr_recipe_set (recipe, words[0], words[1], error))
        return NULL;
    }
  return thr_recipe_check (recipe, error) ? g_steal_pointer (&recipe) : NULL;
}

static void
test_refusals (void)
{
  static const char *const refused[] = {
    "e ../etc",
    "e",
    "e a b",
    "f pid == 1",
    "e a;f x\nstart",
    "p blk",
    "l vfs_read",
    "p function;l f:traceoff",
    "p function;l f:mod:",
    "p function;l !f",
    "P 0",
    "P 1,,2",
    "P 99999999",
    "cpus 2-",
    "cpus 3-1",
    "cpus 8192",
    "b 1",
    "b -5",
    "C a/b",
    "duration 0",
    "duration soon",
    "T 1",
    "F",
    "c",
    "user root",
    "preset all",
    "helper 'ssh",
    "x",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    {
      g_autoptr (GError) error = NULL;

      g_test_message ("%s", refused[i]);
      g_assert_null (make_recipe (refused[i], &error));
      g_assert_error (error, THR_ERROR, THR_ERROR_USAGE);
    }
}

static void
test_values (void)
{
  g_autoptr (ThrRecipe) recipe = make_recipe ("cpus 1,4-5;P 7,8;duration 250ms;e irq;f a;f b || c", NULL);

  for (guint cpu = 0; cpu < 8; cpu++)
    g_assert_cmpint (thr_recipe_has_cpu (recipe, cpu), ==, cpu == 1 || cpu == 4 || cpu == 5);
  g_assert_cmpint (g_array_index (recipe->pids, gint32, 1), ==, 8);
  g_assert_cmpint (recipe->duration, ==, 250000000);
  g_assert_cmpstr (g_array_index (recipe->events, ThrEventChoice, 0).filter, ==, "(a) && (b || c)");
}

static void
test_command_line (void)
{
  g_autoptr (ThrRecipe) recipe =
      make_recipe ("preset power;event sched:*;filter comm == \"it's\";stacks", NULL);
  g_autofree char *line = NULL;

  recipe->command = g_strsplit ("ls,-l,a b", ",", 0);
  line = thr_recipe_to_command_line (recipe);
  g_assert_cmpstr (
      line, ==,
      "thresher-cli record --preset power -e 'sched:*' -f 'comm == \"it'\\''s\"' -T -- ls -l 'a b'");
}

static void
test_choices (void)
{
  static const char *const cases[][2] = {
    { "", "softirq_entry sched_switch sched_wakeup sched_waking task_newtask " },
    { "e all", "softirq_entry sched_switch sched_wakeup sched_waking task_newtask " },
    { "p function", "" },
    { "e irq,task:", "softirq_entry task_newtask " },
    { "e s*/*_wak*", "sched_wakeup sched_waking " },
    { "e sched_waking;f x;e sched", "sched_switch sched_wakeup sched_waking(x) " },
    { "e sched_swich", "*Did you mean sched:sched_switch?*" },
    { "e irq:sched_switch", "*no event*" },
    { "preset block", "*none of the events*" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (ThrRecipe) recipe = make_recipe (cases[i][0], NULL);
      g_autoptr (GArray) events = thr_choose_events (recipe, available, &error);
      g_autoptr (GString) result = g_string_new (error != NULL ? error->message : "");

      for (guint j = 0; events != NULL && j < events->len; j++)
        {
          const ThrChosenEvent *event = &g_array_index (events, ThrChosenEvent, j);

          g_string_append (result, strchr (event->name, ':') + 1);
          if (event->choice != NULL && event->choice->filter != NULL)
            g_string_append_printf (result, "(%s)", event->choice->filter);
          g_string_append_c (result, ' ');
        }
      if (!g_pattern_match_simple (cases[i][1], result->str))
        g_assert_cmpstr (result->str, ==, cases[i][1]);
    }
}

/* Sets @name to @value until that is refused, and returns how often it was taken. */
static guint
count_accepted (const char *name, const char *value)
{
  g_autoptr (ThrRecipe) recipe = thr_recipe_new ();
  g_autoptr (GError) error = NULL;
  guint count = 0;

  while (thr_recipe_set (recipe, name, value, &error))
    count++;
  g_assert_error (error, THR_ERROR, THR_ERROR_USAGE);
  return count;
}

static void
test_limits (void)
{
  g_autofree char *longest = g_strnfill (2048, 'x');
  g_autofree char *too_long = g_strnfill (2049, 'x');

  g_assert_cmpuint (count_accepted ("function", longest), ==, 8192);
  g_assert_cmpuint (count_accepted ("function", too_long), ==, 0);
  g_assert_cmpuint (count_accepted ("event", "a,b,c,d"), ==, 8192 / 4);
  g_assert_cmpuint (count_accepted ("pid", "1,2"), ==, 4096 / 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/recipe/refusals", test_refusals);
  g_test_add_func ("/recipe/values", test_values);
  g_test_add_func ("/recipe/command-line", test_command_line);
  g_test_add_func ("/recipe/choices", test_choices);
  g_test_add_func ("/recipe/limits", test_limits);
  return g_test_run ();
}
