/* Activates any action of the window, with what a menu or a careless script might pass. */

#include "tests/random/user.h"

static const char *const texts[] = {
  "",
  "s",
  "sched_switch",
  "sched_waking",
  "next_pid",
  "pid",
  "comm",
  "kworker",
  "0",
  "3",
  "-1",
  "1.5ms",
  "+2us",
  "99999999999999999999",
  "pid > 100",
  "sched_switch: prev_state == 1 && next_comm ~ \"k*\"",
  "(((",
  "^k.*[0-9]$",
  "<b>&_%s%n",
  "éא漢\n",
  "absolute",
  "relative",
  "regex",
};

/* What can be exported, and as what. */
static const char *const exports[][2] = {
  { "listed", "csv" }, { "listed", "jsonl" }, { "selected", "text" }, { "graph", "png" }, { "graph", "svg" },
};

const char *
thr_random_pick_text (ThrRandomUser *user)
{
  return thr_random_pick (user, texts);
}

static const ThrTrace *
get_trace (ThrRandomUser *user)
{
  if (thr_window_get_page (user->window) == NULL)
    return NULL;
  return thr_document_get_trace (thr_test_window_get_document (user->window));
}

static guint32
pick_number (ThrRandomUser *user)
{
  static const guint32 limits[] = { 3, 3, 6, 6, 50, 1000, 100000 };
  guint32 limit = thr_random_pick (user, limits);

  return thr_random_below (user, 20) == 0 ? G_MAXUINT32 : thr_random_below (user, limit);
}

static gint64
pick_time (ThrRandomUser *user)
{
  static const gint64 extremes[] = { G_MININT64, -1000000, 0, 1000000, G_MAXINT64 };
  const ThrTrace *trace = get_trace (user);

  if (trace == NULL || trace->entries.length == 0 || thr_random_below (user, 4) == 0)
    return thr_random_pick (user, extremes);
  return thr_trace_get_entry_time (trace, thr_random_below (user, trace->entries.length));
}

static GVariant *
pick_string (ThrRandomUser *user, const char *action)
{
  if (g_str_has_suffix (action, "-uri"))
    {
      g_autoptr (GFile) file = g_file_new_for_path (thr_random_pick_file (user));

      return g_variant_new_take_string (g_file_get_uri (file));
    }
  if (g_str_has_suffix (action, "-to") || strstr (action, "save") != NULL)
    return g_variant_new_string (thr_random_pick_output (user));
  return g_variant_new_string (thr_random_pick_text (user));
}

static GVariant *
pick_member (ThrRandomUser *user, const char *action, const GVariantType *type)
{
  switch (*g_variant_type_peek_string (type))
    {
    case 'b':
      return g_variant_new_boolean (g_rand_boolean (user->random));
    case 'd':
      return g_variant_new_double (g_rand_double_range (user->random, -10, 10));
    case 'i':
      return g_variant_new_int32 ((gint32) pick_number (user));
    case 'u':
      return g_variant_new_uint32 (pick_number (user));
    case 'x':
      return g_variant_new_int64 (pick_time (user));
    case 's':
      return pick_string (user, action);
    default:
      g_error ("The action %s takes a type that this test cannot make yet", action);
    }
}

static GVariant *
pick_parameter (ThrRandomUser *user, const char *action, const GVariantType *type)
{
  GVariantBuilder tuple;

  if (g_str_equal (action, "export-to"))
    {
      const char *const *export = thr_random_pick (user, exports);

      return g_variant_new ("(sss)", export[0], export[1], thr_random_pick_output (user));
    }
  if (!g_variant_type_is_tuple (type))
    return pick_member (user, action, type);

  g_variant_builder_init (&tuple, type);
  for (type = g_variant_type_first (type); type != NULL; type = g_variant_type_next (type))
    g_variant_builder_add_value (&tuple, pick_member (user, action, type));
  return g_variant_builder_end (&tuple);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

void
thr_random_activate (ThrRandomUser *user)
{
  GActionGroup *group = G_ACTION_GROUP (user->window);
  g_auto (GStrv) names = g_action_group_list_actions (group);
  g_autoptr (GVariant) parameter = NULL;
  g_autofree char *detailed_name = NULL;
  const GVariantType *type;
  const char *name;

  qsort (names, g_strv_length (names), sizeof *names, compare_names);
  name = names[thr_random_below (user, g_strv_length (names))];
  type = g_action_group_get_action_parameter_type (group, name);
  if (type != NULL)
    parameter = g_variant_ref_sink (pick_parameter (user, name, type));

  detailed_name = g_action_print_detailed_name (name, parameter);
  g_test_message ("activate %s", detailed_name);
  g_action_group_activate_action (group, name, parameter);
}
