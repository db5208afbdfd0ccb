/* Kept work in its folder: finding, merging, damage and pruning. */

#include "core/session/kept-work.h"
#include "tests/core/workspace/scratch.h"

#include <fcntl.h>
#include <glib/gstdio.h>

#define N_WRITERS 3
#define N_STEPS 60
#define N_TIMES 8

/* Each letter of @letters is a file, and its fingerprint too. */
static ThrWorkspace *
work_new (const char *letters)
{
  ThrWorkspace *work = thr_workspace_new ();

  for (guint i = 0; letters[i] != '\0'; i++)
    {
      char name[] = { letters[i], '\0' };

      thr_workspace_append_file (work, scratch_path (name));
      g_array_index (work->files, ThrSavedFile, i).fingerprint = thr_workspace_keep (work, name);
    }
  return work;
}

static ThrWorkspace *
with_note (ThrWorkspace *work, ThrTime time, const char *note)
{
  thr_workspace_add_bookmark (work, &(ThrBookmark){ time, "", note });
  return work;
}

static ThrWorkspace *
with_rule (ThrWorkspace *work, const char *expression)
{
  thr_workspace_add_rule (work, THR_RULE_EXPRESSION, THR_RULE_SHOW, THR_VISIBLE_ALL)->expression = expression;
  return work;
}

static ThrWorkspace *
with_range (ThrWorkspace *work)
{
  work->from = 1;
  work->to = 2;
  return work;
}

/* It lasts until the test function returns. */
static ThrKeptWork *
open_showing (ThrWorkspace *work, ThrWorkspaceParts borrowed)
{
  ThrKeptWork *kept = thr_kept_work_new (scratch_path ("kept"), work->files);

  thr_kept_work_begin (kept, work, 0, borrowed);
  g_test_queue_destroy ((GDestroyNotify) thr_kept_work_free, kept);
  return kept;
}

static void
update (ThrKeptWork *kept, ThrWorkspace *work)
{
  g_autoptr (GError) error = NULL;

  thr_kept_work_update (kept, work, 0, &error);
  g_assert_no_error (error);
}

/* Takes @work, and gives its rules and notes. */
static const char *
describe (ThrWorkspace *work)
{
  GString *text;

  if (work == NULL)
    return "none";

  text = g_string_new (NULL);
  for (guint i = 0; i < work->rules->len; i++)
    g_string_append_printf (text, "[%s]", g_array_index (work->rules, ThrSavedRule, i).expression);
  for (guint i = 0; i < work->bookmarks->len; i++)
    {
      const ThrBookmark *bookmark = &g_array_index (work->bookmarks, ThrBookmark, i);

      g_string_append_printf (text, "(%d %s)", (int) bookmark->time, bookmark->note);
    }
  thr_workspace_free (work);
  g_test_queue_free (text->str);
  return g_string_free (text, FALSE);
}

static ThrWorkspace *
read_work (const char *letters)
{
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  ThrWorkspace *work = thr_kept_work_read (open_showing (work_new (letters), 0), warnings);

  g_assert_cmpuint (warnings->len, ==, 0);
  return work;
}

/* The paths last until the test function returns. */
static GPtrArray *
list_folder (const char *pattern)
{
  g_autoptr (GDir) dir = g_dir_open (scratch_path ("kept"), 0, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    if (g_pattern_match_simple (pattern, name))
      g_ptr_array_add (paths, g_build_filename (scratch_path ("kept"), name, NULL));
  g_test_queue_destroy ((GDestroyNotify) g_ptr_array_unref, paths);
  return paths;
}

static guint
get_mode (const char *path)
{
  GStatBuf status;

  g_assert_cmpint (g_stat (path, &status), ==, 0);
  return status.st_mode & 0777;
}

static void
test_private_and_only_when_changed (void)
{
  ThrKeptWork *kept = open_showing (work_new ("a"), 0);

  update (kept, work_new ("a"));
  g_assert_false (g_file_test (scratch_path ("kept"), G_FILE_TEST_EXISTS));

  update (kept, with_note (with_rule (work_new ("a"), "x"), 5, "n"));
  g_assert_cmpstr (describe (read_work ("a")), ==, "[x](5 n)");
  g_assert_cmpstr (describe (read_work ("b")), ==, "none");
  g_assert_cmpstr (describe (read_work ("ab")), ==, "none");
  g_assert_cmpuint (get_mode (scratch_path ("kept")), ==, 0700);
  g_assert_cmpuint (get_mode (list_folder ("*.json")->pdata[0]), ==, 0600);
}

static void
test_files_in_another_order (void)
{
  ThrWorkspace *work = work_new ("abc");
  g_autoptr (ThrWorkspace) turned = NULL;
  ThrKeptWork *kept;

  work->has_lanes = TRUE;
  g_array_append_vals (work->lanes, &(ThrSavedLane){ "2/cpu/1" }, 1);
  thr_workspace_add_bookmark (work, &(ThrBookmark){ 10, "", "of c", 2 });
  thr_workspace_move_file (with_note (work, 20, "of a"), 2, 100);
  update (open_showing (work_new ("abc"), 0), work);

  turned = read_work ("cab");
  g_assert_cmpstr (g_array_index (turned->lanes, ThrSavedLane, 0).key, ==, "0/cpu/1");
  g_assert_cmpint (g_array_index (turned->files, ThrSavedFile, 0).time_offset, ==, 100);
  g_assert_cmpstr (describe (read_work ("cab")), ==, "(20 of a)(110 of c)");

  /* A writer that has the file where it was recorded. */
  kept = open_showing (work_new ("bca"), 0);
  update (kept, with_range (work_new ("bca")));
  g_assert_cmpstr (describe (read_work ("abc")), ==, "(10 of c)(20 of a)");
}

static void
test_two_writers (void)
{
  ThrKeptWork *first = open_showing (work_new ("a"), 0);
  ThrKeptWork *second;

  update (first, with_note (with_note (work_new ("a"), 1, "old"), 2, "old"));
  second = open_showing (with_note (with_note (work_new ("a"), 1, "old"), 2, "old"), 0);

  update (first, with_rule (with_note (with_note (work_new ("a"), 1, "one"), 2, "one"), "x"));
  update (second, with_note (with_note (work_new ("a"), 1, "two"), 3, "two"));
  g_assert_cmpstr (describe (read_work ("a")), ==, "[x](1 one\n\ntwo)(2 one)(3 two)");

  update (second, with_rule (with_note (work_new ("a"), 1, "two"), "y"));
  update (first, with_range (with_rule (with_note (with_note (work_new ("a"), 1, "one"), 2, "one"), "x")));
  g_assert_cmpstr (describe (read_work ("a")), ==, "[y](1 one\n\ntwo)(2 one)");
  g_assert_cmpstr (describe (thr_kept_work_read_earlier (first)), ==, "[x]");
}

/* Writers that never see each other's work set and remove notes at random. */
static void
test_no_writer_loses_a_note (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint notes[N_WRITERS][N_TIMES] = { 0 }; /* the step that wrote each */
  ThrKeptWork *writers[N_WRITERS];

  for (guint i = 0; i < N_WRITERS; i++)
    writers[i] = open_showing (work_new ("a"), 0);

  for (guint step = 1; step <= N_STEPS; step++)
    {
      guint writer = g_rand_int_range (random, 0, N_WRITERS);
      guint time = g_rand_int_range (random, 0, N_TIMES);
      ThrWorkspace *work = work_new ("a");
      const char *all;
      char note[16];

      notes[writer][time] = g_rand_int_range (random, 0, 3) > 0 ? step : 0;
      for (time = 0; time < N_TIMES; time++)
        if (notes[writer][time] != 0 && g_snprintf (note, sizeof note, "<%u>", notes[writer][time]))
          with_note (work, time, note);
      update (writers[writer], work);

      all = describe (read_work ("a"));
      for (guint i = 0; i < N_WRITERS * N_TIMES; i++)
        {
          g_snprintf (note, sizeof note, "<%u>", notes[i / N_TIMES][i % N_TIMES]);
          g_assert_true (notes[i / N_TIMES][i % N_TIMES] == 0 || strstr (all, note) != NULL);
        }
    }
}

static void
test_borrowed_parts (void)
{
  ThrKeptWork *kept = open_showing (work_new ("a"), 0);

  update (kept, with_note (with_rule (work_new ("a"), "mine"), 1, "mine"));

  kept = open_showing (with_rule (work_new ("a"), "option"), THR_PART_RULES);
  update (kept, with_note (with_rule (work_new ("a"), "option"), 2, "new"));
  g_assert_cmpstr (describe (read_work ("a")), ==, "[mine](1 mine)(2 new)");

  kept = open_showing (with_note (with_rule (work_new ("a"), "theirs"), 3, "theirs"), THR_ALL_PARTS);
  update (kept, with_range (with_note (with_rule (work_new ("a"), "theirs"), 3, "theirs")));
  g_assert_cmpstr (describe (read_work ("a")), ==, "[mine](1 mine)(2 new)");
  update (kept, with_note (with_note (with_rule (work_new ("a"), "theirs"), 3, "theirs"), 4, "more"));
  g_assert_cmpstr (describe (read_work ("a")), ==, "[theirs](1 mine)(2 new)(3 theirs)(4 more)");
  g_assert_cmpstr (describe (thr_kept_work_read_earlier (kept)), ==, "[mine]");
}

static void
test_damage_is_set_aside (void)
{
  static const char *const texts[] = {
    "",
    "{\"format\": \"thresher-workspace\", \"version\": 1, \"bookm",
    "{\"format\": \"thresher-workspace\", \"version\": 2}",
    "{\"format\": \"thresher-workspace\", \"version\": 1, \"files\": [{\"path\": \"other\"}]}",
  };
  ThrKeptWork *kept = open_showing (work_new ("a"), 0);
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  const char *path;

  update (kept, with_note (with_rule (work_new ("a"), "x"), 1, "n"));
  path = list_folder ("*.json")->pdata[0];
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autofree char *aside = NULL;

      g_assert_true (g_file_set_contents (path, texts[i], -1, NULL));
      g_assert_null (thr_kept_work_read (kept, warnings));
      g_assert_true (g_file_get_contents (strchr (warnings->pdata[i], '/'), &aside, NULL, NULL));
      g_assert_cmpstr (aside, ==, texts[i]);
    }

  /* A writer that meets damage writes all that it has. */
  g_assert_true (g_file_set_contents (path, "{", -1, NULL));
  update (kept, with_range (with_note (with_rule (work_new ("a"), "x"), 1, "n")));
  g_assert_cmpstr (describe (read_work ("a")), ==, "[x](1 n)");
  g_assert_cmpuint (list_folder ("*.unreadable*")->len, ==, G_N_ELEMENTS (texts) + 1);
}

static void
test_failure_is_made_good (void)
{
  ThrKeptWork *kept = open_showing (work_new ("a"), 0);
  g_autoptr (GError) error = NULL;

  scratch_write ("kept", "in the way");
  g_assert_false (thr_kept_work_update (kept, with_note (work_new ("a"), 1, "n"), 0, &error));
  assert_matches (error->message, "*/kept: *");

  g_assert_cmpint (g_unlink (scratch_path ("kept")), ==, 0);
  update (kept, with_note (work_new ("a"), 1, "n"));
  g_assert_cmpstr (describe (read_work ("a")), ==, "(1 n)");
}

static void
test_only_views_are_pruned (void)
{
  const GPtrArray *old;

  update (open_showing (work_new ("a"), 0), with_note (work_new ("a"), 1, "n"));
  update (open_showing (work_new ("b"), 0), with_rule (work_new ("b"), "x"));
  update (open_showing (work_new ("c"), 0), with_range (work_new ("c")));
  scratch_write ("kept/damaged.json", "{");
  old = list_folder ("*.json");
  for (guint i = 0; i < old->len; i++)
    g_assert_cmpint (utimensat (AT_FDCWD, old->pdata[i], (struct timespec[]){ { 1 }, { 1 } }, 0), ==, 0);

  for (guint i = 0; i < THR_MAX_KEPT_VIEWS + 5; i++)
    {
      g_autofree char *name = g_strdup_printf ("kept/%u.json", i);

      scratch_write (name, "{'format':'thresher-workspace','version':1,'files':[{'path':'t'}]}");
    }
  update (open_showing (work_new ("d"), 0), with_note (work_new ("d"), 1, "n"));

  g_assert_cmpuint (list_folder ("*.json")->len, ==, THR_MAX_KEPT_VIEWS + 3);
  g_assert_cmpuint (list_folder ("*.link")->len, ==, 3);
  g_assert_cmpstr (describe (read_work ("a")), ==, "(1 n)");
  g_assert_cmpstr (describe (read_work ("b")), ==, "[x]");
  g_assert_cmpstr (describe (read_work ("c")), ==, "none");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/kept-work/private-and-only-when-changed", test_private_and_only_when_changed);
  g_test_add_func ("/kept-work/files-in-another-order", test_files_in_another_order);
  g_test_add_func ("/kept-work/two-writers", test_two_writers);
  g_test_add_func ("/kept-work/no-writer-loses-a-note", test_no_writer_loses_a_note);
  g_test_add_func ("/kept-work/borrowed-parts", test_borrowed_parts);
  g_test_add_func ("/kept-work/damage-is-set-aside", test_damage_is_set_aside);
  g_test_add_func ("/kept-work/failure-is-made-good", test_failure_is_made_good);
  g_test_add_func ("/kept-work/only-views-are-pruned", test_only_views_are_pruned);
  return g_test_run ();
}
