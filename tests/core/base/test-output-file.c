/* A file is replaced by a whole new one, or not at all. */

#include "core/base/error.h"
#include "core/base/output-file.h"
#include "tests/support/scratch.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char *
make_path (const char *name)
{
  return g_build_filename (thr_test_get_scratch_folder (), name, NULL);
}

static void
assert_contents (const char *path, const char *expected)
{
  g_autofree char *contents = NULL;

  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  g_assert_cmpstr (contents, ==, expected);
}

static guint
count_files (void)
{
  g_autoptr (GDir) directory = g_dir_open (thr_test_get_scratch_folder (), 0, NULL);
  guint count = 0;

  while (g_dir_read_name (directory) != NULL)
    count++;
  return count;
}

static void
test_replace (void)
{
  g_autofree char *path = make_path ("file");
  struct stat status;

  g_assert_true (thr_output_file_save (path, NULL, "old", 3, NULL));
  g_assert_cmpint (chmod (path, 0640), ==, 0);

  for (gboolean commits = FALSE; commits <= TRUE; commits++)
    {
      ThrOutputFile *file = thr_output_file_open (path, NULL, NULL);

      g_assert_true (
          g_output_stream_write_all (thr_output_file_get_stream (file), "new", 3, NULL, NULL, NULL));
      assert_contents (path, "old");
      g_assert_true (!commits || thr_output_file_commit (file, NULL));
      thr_output_file_free (file);
      assert_contents (path, commits ? "new" : "old");
      g_assert_cmpuint (count_files (), ==, 1);
    }

  g_assert_cmpint (stat (path, &status), ==, 0);
  g_assert_cmpuint (status.st_mode & 0777, ==, 0640);
}

static void
test_link (void)
{
  g_autofree char *link = make_path ("link");
  g_autofree char *target = make_path ("target");

  g_assert_cmpint (symlink ("target", link), ==, 0);
  g_assert_true (thr_output_file_save (link, NULL, "first", 5, NULL));
  g_assert_true (thr_output_file_save (link, NULL, "second", 6, NULL));
  g_assert_true (g_file_test (link, G_FILE_TEST_IS_SYMLINK));
  assert_contents (target, "second");
}

static void
test_pipe (void)
{
  g_autofree char *path = make_path ("pipe");
  char bytes[8];
  int fd;

  g_assert_cmpint (mkfifo (path, 0600), ==, 0);
  fd = open (path, O_RDONLY | O_NONBLOCK);
  g_assert_true (thr_output_file_save (path, NULL, "bytes", 5, NULL));
  g_assert_cmpint (read (fd, bytes, sizeof bytes), ==, 5);
  close (fd);
}

static void
test_errors (void)
{
  static const char *const names[] = { "missing/file", "missing/", ".", "loop" };
  g_autofree char *loop = make_path ("loop");

  g_assert_cmpint (symlink ("loop", loop), ==, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = make_path (names[i]);
      g_autoptr (GError) error = NULL;

      g_assert_null (thr_output_file_open (path, NULL, &error));
      g_assert_nonnull (strstr (error->message, path));
    }
  g_assert_cmpuint (count_files (), ==, 1);
}

static ThrInputSet *
make_input (const char *path, mode_t mode)
{
  ThrInputSet *inputs = thr_input_set_new ();

  g_assert_true (g_file_set_contents (path, "input", -1, NULL));
  g_assert_cmpint (chmod (path, mode), ==, 0);
  thr_input_set_add_path (inputs, path);
  return inputs;
}

static void
assert_mode (const char *path, mode_t expected)
{
  struct stat status;

  g_assert_cmpint (stat (path, &status), ==, 0);
  g_assert_cmphex (status.st_mode & 0777, ==, expected);
}

static void
test_spares_inputs (void)
{
  static const char *const names[] = { "input", "./input", "symbolic", "hard" };
  g_autofree char *input = make_path ("input");
  g_autofree char *symbolic = make_path ("symbolic");
  g_autofree char *hard = make_path ("hard");
  g_autoptr (ThrInputSet) inputs = make_input (input, 0644);

  g_assert_cmpint (symlink ("input", symbolic), ==, 0);
  g_assert_cmpint (link (input, hard), ==, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = make_path (names[i]);
      g_autoptr (GError) error = NULL;

      g_assert_false (thr_output_file_save (path, inputs, "new", 3, &error));
      g_assert_error (error, THR_ERROR, THR_ERROR_IS_INPUT);
      assert_contents (path, "input");
    }
}

static void
test_no_more_readable (void)
{
  static const struct
  {
    mode_t input, mask, older, expected;
  } cases[] = {
    { 0644, 022, 0, 0644 }, { 0444, 002, 0, 0664 }, { 0644, 077, 0, 0600 },    { 0640, 022, 0, 0640 },
    { 0600, 000, 0, 0600 }, { 0604, 022, 0, 0600 }, { 0600, 022, 0666, 0600 }, { 0644, 022, 0600, 0600 },
  };
  g_autofree char *input = make_path ("input");
  g_autofree char *path = make_path ("output");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (ThrInputSet) inputs = make_input (input, cases[i].input);
      mode_t mask = umask (cases[i].mask);

      if (cases[i].older != 0)
        thr_input_set_free (make_input (path, cases[i].older));
      g_assert_true (thr_output_file_save (path, inputs, "new", 3, NULL));
      assert_mode (path, cases[i].expected);
      unlink (path);
      umask (mask);
    }
}

static void
test_private (void)
{
  g_autofree char *path = make_path ("recording");
  g_autoptr (ThrOutputFile) file = NULL;

  thr_input_set_free (make_input (path, 0666));
  file = thr_output_file_open_private (path, getuid (), getgid (), NULL);
  g_assert_true (thr_output_file_commit (file, NULL));
  assert_mode (path, 0600);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/output-file/replace", test_replace);
  g_test_add_func ("/output-file/link", test_link);
  g_test_add_func ("/output-file/pipe", test_pipe);
  g_test_add_func ("/output-file/errors", test_errors);
  g_test_add_func ("/output-file/spares-inputs", test_spares_inputs);
  g_test_add_func ("/output-file/no-more-readable", test_no_more_readable);
  g_test_add_func ("/output-file/private", test_private);
  return g_test_run ();
}
