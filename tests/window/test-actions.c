/* The exported actions: those of each release stay, and the manual lists them all. */

#include "app/window/shortcuts.h"
#include "tests/window/harness.h"

/* It has every action that a window can have. */
static GActionGroup *
open_window (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));

  thr_test_window_activate (window, "record", NULL);
  return G_ACTION_GROUP (window);
}

static GActionGroup *
get_application (void)
{
  return G_ACTION_GROUP (g_application_get_default ());
}

/* "name" or "name TYPE", or NULL if there is no such action. */
static char *
describe (GActionGroup *group, const char *name)
{
  const GVariantType *type;

  if (!g_action_group_query_action (group, name, NULL, &type, NULL, NULL, NULL))
    return NULL;
  if (type == NULL)
    return g_strdup (name);
  return g_strdup_printf ("%s %.*s", name, (int) g_variant_type_get_string_length (type),
                          g_variant_type_peek_string (type));
}

/* Likewise, for a @name that starts with "app." or "win.". */
static char *
describe_qualified (GActionGroup *window, const char *name)
{
  return describe (g_str_has_prefix (name, "app.") ? get_application () : window, name + strlen ("win."));
}

static char *
read_text (const char *path)
{
  char *text;

  g_assert_true (g_file_get_contents (g_test_get_filename (G_TEST_DIST, path, NULL), &text, NULL, NULL));
  return text;
}

static void
test_released_ones_stay (void)
{
  GActionGroup *window = open_window ();
  g_autofree char *text = read_text ("window/released-actions.txt");
  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", 0);

  g_assert_cmpuint (g_strv_length (lines), >, 100);
  for (guint i = 0; lines[i] != NULL; i++)
    if (lines[i][0] != '#')
      {
        g_autofree char *name = g_strndup (lines[i], strcspn (lines[i], " "));
        g_autofree char *found = describe_qualified (window, name);

        g_assert_cmpstr (found, ==, lines[i] + strlen ("win."));
      }
}

static void
test_all_are_in_the_manual (void)
{
  GActionGroup *groups[] = { open_window (), get_application () };
  g_autofree char *manual = read_text ("../docs/actions.md");

  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    {
      g_auto (GStrv) names = g_action_group_list_actions (groups[i]);

      for (guint k = 0; names[k] != NULL; k++)
        {
          g_autofree char *action = describe (groups[i], names[k]);
          g_autofree char *quoted = g_strdup_printf ("`%s`", action);

          if (strstr (manual, quoted) == NULL)
            g_test_fail_printf ("docs/actions.md lacks %s", quoted);
        }
    }
}

static void
test_keys_lead_to_actions (void)
{
  GActionGroup *window = open_window ();
  g_autoptr (GHashTable) bound = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (const ThrShortcut *shortcut = thr_shortcuts; shortcut->title != NULL; shortcut++)
    {
      g_auto (GStrv) keys = g_strsplit (shortcut->keys != NULL ? shortcut->keys : "", " ", 0);

      for (guint i = 0; keys[i] != NULL; i++)
        {
          g_assert_true (gtk_accelerator_parse (keys[i], NULL, NULL));
          if (shortcut->action != NULL)
            g_assert_true (g_hash_table_add (bound, g_strdup (keys[i])));
        }
      if (shortcut->action != NULL && !g_str_has_prefix (shortcut->action, "window."))
        {
          g_autofree char *name = g_strndup (shortcut->action, strcspn (shortcut->action, ":"));
          g_autofree char *found = describe_qualified (window, name);

          g_assert_nonnull (found);
        }
    }
}

static void
test_folded_stacks_offer_no_timeline (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("stacks/folded_rust_array.folded"));

  g_assert_false (g_action_group_has_action (G_ACTION_GROUP (window), "filter-tasks"));
  g_assert_false (thr_test_window_shows (window, "Filters"));

  thr_test_window_open (window, thr_test_get_data_path ("small.dat"));
  g_assert_true (thr_test_window_shows (window, "Filters"));
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_test_add_func ("/window/actions/released-ones-stay", test_released_ones_stay);
  g_test_add_func ("/window/actions/all-are-in-the-manual", test_all_are_in_the_manual);
  g_test_add_func ("/window/actions/keys-lead-to-actions", test_keys_lead_to_actions);
  g_test_add_func ("/window/actions/folded-stacks-offer-no-timeline", test_folded_stacks_offer_no_timeline);
  return thr_test_window_run ();
}
