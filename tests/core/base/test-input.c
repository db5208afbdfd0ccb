#include "core/base/error.h"
#include "core/base/input.h"
#include "core/base/memory.h"
#include "core/base/unpack.h"
#include "tests/support/scratch.h"

#include <glib/gstdio.h>
#include <zstd.h>

/* In the test's own folder. */
static char *
write_file (const char *name, const char *contents)
{
  char *path = g_build_filename (thr_test_get_scratch_folder (), name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  g_assert_true (g_file_set_contents_full (path, contents, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  return path;
}

static void
test_cut_while_open (void)
{
  g_autofree char *path = write_file ("trace", "0123456789");
  g_autoptr (ThrInput) input = thr_input_open (path, NULL, NULL);
  char buffer[16];

  g_assert_cmpuint (thr_input_read (input, 7, buffer, sizeof buffer), ==, 3);
  g_assert_cmpmem (buffer, 3, "789", 3);
  g_assert_false (thr_input_has_changed (input));

  g_assert_cmpint (truncate (path, 4), ==, 0);
  g_assert_cmpuint (thr_input_read (input, 2, buffer, sizeof buffer), ==, 2);
  g_assert_true (thr_input_has_changed (input));
}

static void
test_not_a_file (void)
{
  g_autoptr (GError) folder_error = NULL;
  g_autoptr (GError) device_error = NULL;
  g_autoptr (GError) missing_error = NULL;

  g_assert_null (thr_input_open ("/", NULL, &folder_error));
  g_assert_error (folder_error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE);
  g_assert_null (thr_input_open ("/dev/zero", NULL, &device_error));
  g_assert_error (device_error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE);
  g_assert_null (thr_input_open ("/no/such/file", NULL, &missing_error));
  g_assert_error (missing_error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
}

static gpointer
cancel (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  return NULL;
}

static void
test_silent_pipe (void)
{
  g_autofree char *path = write_file ("pipe", "");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  GThread *thread;

  g_assert_cmpint (g_unlink (path), ==, 0);
  g_assert_cmpint (mkfifo (path, 0600), ==, 0);
  thread = g_thread_new ("cancel", cancel, cancellable);
  g_assert_null (thr_input_open (path, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_thread_join (thread);
}

/* @n_frames zstd frames that each hold @contents, less the last @n_cut bytes. */
static ThrInput *
unpack_frames (const void *contents, gsize size, guint n_frames, gsize n_cut, GError **damage, GError **error)
{
  g_autofree guint8 *frame = g_malloc (ZSTD_compressBound (size));
  gsize frame_size = ZSTD_compress (frame, ZSTD_compressBound (size), contents, size, 1);
  g_autoptr (GByteArray) frames = g_byte_array_new ();
  g_autoptr (GConverter) decompressor = thr_decompressor_new (THR_PACKING_ZSTD);
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (ThrInput) input = NULL;

  for (guint i = 0; i < n_frames; i++)
    g_byte_array_append (frames, frame, frame_size);
  bytes = g_bytes_new (frames->data, frames->len - n_cut);
  input = thr_input_new_from_bytes ("packed", bytes);
  return thr_input_convert (input, 0, decompressor, damage, NULL, error);
}

static void
test_unpack (void)
{
  g_autoptr (GError) damage = NULL;
  g_autoptr (ThrInput) whole = unpack_frames ("line\n", 5, 3, 0, &damage, NULL);
  g_autoptr (ThrInput) cut = NULL;
  char buffer[32];

  g_assert_no_error (damage);
  g_assert_cmpuint (thr_input_read (whole, 0, buffer, sizeof buffer), ==, 15);
  g_assert_cmpmem (buffer, 15, "line\nline\nline\n", 15);

  cut = unpack_frames ("line\n", 5, 3, 8, &damage, NULL);
  g_assert_error (damage, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT);
  g_assert_cmpuint (thr_input_get_size (cut), ==, 10);
}

/* The last piece that is read may be a full one. */
static void
test_unpack_any_size (void)
{
  for (guint n_frames = 2047; n_frames <= 2049; n_frames++)
    {
      g_autoptr (GError) damage = NULL;
      g_autoptr (ThrInput) text = unpack_frames ("a line\n", 7, n_frames, 0, &damage, NULL);

      g_assert_no_error (damage);
      g_assert_cmpuint (thr_input_get_stored_size (text), ==, 16 * n_frames);
      g_assert_cmpuint (thr_input_get_size (text), ==, 7 * n_frames);
    }
}

static void
test_bomb (void)
{
  const gsize size = 1 << 20;
  g_autofree guint8 *zeros = g_malloc0 (size);
  g_autoptr (GError) error = NULL;

  g_assert_null (unpack_frames (zeros, size, 100000, 0, NULL, &error));
  g_assert_error (error, THR_ERROR, THR_ERROR_LIMIT);
}

static void
test_available_memory (void)
{
  const char *root = thr_test_get_scratch_folder ();

  g_assert_cmpuint (thr_memory_get_available_at (root), ==, G_MAXUINT64);

  g_free (write_file ("proc/meminfo", "MemTotal:  9000 kB\nMemAvailable:    2000 kB\n"));
  g_free (write_file ("proc/self/cgroup", "1:cpu:/\n0::/outer/inner\n"));
  g_free (write_file ("sys/fs/cgroup/outer/inner/memory.max", "max\n"));
  g_assert_cmpuint (thr_memory_get_available_at (root), ==, 2048000);

  g_free (write_file ("sys/fs/cgroup/outer/memory.max", "5000\n"));
  g_free (write_file ("sys/fs/cgroup/outer/memory.stat", "anon_thp 1\nanon 1200\nfile 3000\n"));
  g_assert_cmpuint (thr_memory_get_available_at (root), ==, 3800);

  g_free (write_file ("proc/self/cgroup", "4:memory:/old\n"));
  g_free (write_file ("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "900\n"));
  g_free (write_file ("sys/fs/cgroup/memory/old/memory.stat", "total_rss 200\n"));
  g_assert_cmpuint (thr_memory_get_available_at (root), ==, 700);

  g_free (write_file ("proc/self/limits",
                      "Max data size    unlimited  unlimited\nMax address space   2548  9000  bytes\n"));
  g_free (write_file ("proc/self/status", "VmSize:\t   2 kB\nVmData:\t   1 kB\n"));
  g_assert_cmpuint (thr_memory_get_available_at (root), ==, 500);
}

static void
test_memory_check (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_true (thr_memory_check (1000, NULL));
  g_assert_false (thr_memory_check (G_MAXUINT64, &error));
  g_assert_error (error, THR_ERROR, THR_ERROR_NO_MEMORY);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/input/cut-while-open", test_cut_while_open);
  g_test_add_func ("/input/not-a-file", test_not_a_file);
  g_test_add_func ("/input/silent-pipe-can-be-cancelled", test_silent_pipe);
  g_test_add_func ("/input/unpack", test_unpack);
  g_test_add_func ("/input/unpack-any-size", test_unpack_any_size);
  g_test_add_func ("/input/bomb-is-refused", test_bomb);
  g_test_add_func ("/memory/available", test_available_memory);
  g_test_add_func ("/memory/check", test_memory_check);
  return g_test_run ();
}
