/* Tests the arrangement of lanes, and keeping it by keys. */

#include "ui/graph/lane-catalog.h"
#include "ui/graph/lane-model.h"

static ThrLane *
add (ThrLaneModel *model, ThrLane *group, const char *key)
{
  static const ThrLaneClass class = { 0 };
  ThrLane *lane = thr_lane_new (&class, sizeof (ThrLane), g_strdup (key), g_strdup (key));

  thr_lane_model_add (model, group, NULL, lane);
  thr_lane_model_set_shown (model, lane, TRUE);
  return lane;
}

static ThrLane *
add_group (ThrLaneModel *model, const char *key)
{
  return thr_lane_model_add (model, NULL, NULL, thr_lane_new_group (g_strdup (key), g_strdup (key)));
}

/* From keys such as "a G: b c": one that ends in a colon is a group, and holds those after it. */
static ThrLaneModel *
new_model (const char *keys)
{
  g_auto (GStrv) words = g_strsplit (keys, " ", -1);
  ThrLaneModel *model = thr_lane_model_new ();
  ThrLane *group = NULL;

  for (char **word = words; *word != NULL; word++)
    if (g_str_has_suffix (*word, ":"))
      group = add_group (model, *word);
    else
      add (model, group, *word);
  return model;
}

static void
assert_rows (ThrLaneModel *model, const char *expected)
{
  const ThrRows *rows = thr_lane_model_get_rows (model);
  g_autoptr (GString) keys = g_string_new (NULL);
  int y = 0;

  for (guint i = 0; i < rows->n_rows; i++)
    {
      const ThrLaneRow *row = &rows->rows[i];

      g_string_append_printf (keys, "%s%s", i > 0 ? " " : "", row->lane->key);
      g_assert_cmpint (row->y, ==, y);
      g_assert_true (thr_lane_model_get_row (model, row->lane) == row);
      g_assert_true (thr_lane_model_get_row_at (model, y) == row);
      y += row->height;
      g_assert_true (thr_lane_model_get_row_at (model, y - 1) == row);
    }
  g_assert_cmpint (rows->height, ==, y);
  g_assert_null (thr_lane_model_get_row_at (model, y));
  g_assert_cmpstr (keys->str, ==, expected);
}

#define LANE(key) thr_lane_model_find (model, key)

static void
test_groups (void)
{
  g_autoptr (ThrLaneModel) model = new_model ("a G: b c H: d");

  thr_lane_model_set_collapsed (model, LANE ("G:"), TRUE);
  assert_rows (model, "a G: H: d");
  thr_lane_model_set_shown (model, LANE ("d"), FALSE);
  assert_rows (model, "a G:");
  thr_lane_model_set_shown (model, LANE ("G:"), FALSE);
  assert_rows (model, "a");
  thr_lane_model_expose (model, LANE ("c"));
  assert_rows (model, "a G: c");
}

static void
test_pin_and_move (void)
{
  g_autoptr (ThrLaneModel) model = new_model ("a b G: c d e");

  thr_lane_model_set_pinned (model, LANE ("d"), TRUE);
  thr_lane_model_set_pinned (model, LANE ("b"), TRUE);
  assert_rows (model, "d b a G: c e");
  g_assert_true (thr_lane_model_get_neighbour (model, LANE ("c"), 1) == LANE ("e"));
  g_assert_null (thr_lane_model_get_neighbour (model, LANE ("c"), -1));

  g_assert_true (thr_lane_model_move (model, LANE ("d"), LANE ("b")));
  g_assert_true (thr_lane_model_move (model, LANE ("G:"), LANE ("a")));
  g_assert_false (thr_lane_model_move (model, LANE ("a"), LANE ("c")));
  g_assert_false (thr_lane_model_move (model, LANE ("c"), LANE ("d")));
  assert_rows (model, "b d G: c e a");

  thr_lane_model_set_pinned (model, LANE ("d"), FALSE);
  thr_lane_model_set_shown (model, LANE ("b"), FALSE);
  assert_rows (model, "G: c d e a");
}

static void
test_heights (void)
{
  g_autoptr (ThrLaneModel) model = new_model ("a");
  ThrLane *lane = LANE ("a");

  thr_lane_model_set_height (model, lane, G_MAXINT);
  g_assert_cmpint (thr_lane_model_get_rows (model)->height, ==, THR_LANE_MAX_HEIGHT);
  thr_lane_model_set_height (model, lane, -5);
  g_assert_cmpint (thr_lane_model_get_rows (model)->height, ==, THR_LANE_MIN_HEIGHT);

  lane->extra_height = 100;
  thr_lane_model_toggle_height (model, lane);
  g_assert_cmpint (thr_lane_model_get_rows (model)->height, ==, lane->natural_height);
  thr_lane_model_toggle_height (model, lane);
  g_assert_cmpint (thr_lane_model_get_rows (model)->height, ==, lane->natural_height + 100);
}

static void
test_repeated_keys (void)
{
  g_autoptr (ThrLaneModel) model = new_model ("a#1 a#1.2 a#1 a#1");

  assert_rows (model, "a#1 a#1.2 a#1.2.2 a#1.3");
}

static void
test_layout_follows_new_pids (void)
{
  g_autoptr (ThrLaneModel) model = new_model ("cpu G#1: w#2 w#3 ui#4 gone#5 hidden#6");
  g_autoptr (ThrLaneModel) later = new_model ("cpu G#7: w#8 w#3 w#9 ui#10 hidden#6");
  g_autoptr (ThrWorkspace) work = thr_workspace_new ();

  thr_lane_model_set_shown (model, LANE ("hidden#6"), FALSE);
  thr_lane_model_set_pinned (model, LANE ("ui#4"), TRUE);
  thr_lane_model_set_height (model, LANE ("w#3"), 99);
  thr_lane_model_move (model, LANE ("w#3"), LANE ("w#2"));
  thr_lane_model_move (model, LANE ("cpu"), LANE ("G#1:"));
  thr_lane_model_save (model, work);

  thr_lane_model_restore (later, work);
  assert_rows (later, "ui#10 G#7: w#3 w#8 cpu");
  g_assert_cmpint (thr_lane_model_find (later, "w#3")->height, ==, 99);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lane-model/groups", test_groups);
  g_test_add_func ("/lane-model/pin-and-move", test_pin_and_move);
  g_test_add_func ("/lane-model/heights", test_heights);
  g_test_add_func ("/lane-model/repeated-keys", test_repeated_keys);
  g_test_add_func ("/lane-model/layout-follows-new-pids", test_layout_follows_new_pids);

  return g_test_run ();
}
