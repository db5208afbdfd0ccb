/* Replays each target's corpus. A seed-* must be accepted, or fuzzing from it would stay
 * shallow. The other files once showed a fault. */

#include "tests/fuzz/targets.h"

static void
replay (const ThrFuzzTarget *target, const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autoptr (GBytes) input = NULL;
  char *contents;
  gsize size;

  g_test_message ("%s", name);
  g_assert_true (g_file_get_contents (path, &contents, &size, NULL));
  input = g_bytes_new_take (contents, size);
  g_assert_true (target->run (input) || !g_str_has_prefix (name, "seed-"));
}

static void
test_corpus (gconstpointer data)
{
  const ThrFuzzTarget *target = data;
  const char *folder = g_test_get_filename (G_TEST_DIST, "fuzz", "corpus", target->name, NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  guint n_inputs = 0;

  g_assert_nonnull (dir);
  for (const char *name; (name = g_dir_read_name (dir)) != NULL; n_inputs++)
    replay (target, folder, name);
  g_assert_cmpuint (n_inputs, >, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (const ThrFuzzTarget *target = thr_fuzz_targets; target->name != NULL; target++)
    {
      g_autofree char *path = g_strconcat ("/fuzz/", target->name, NULL);

      g_test_add_data_func (path, target, test_corpus);
    }
  return g_test_run ();
}
