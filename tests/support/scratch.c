#include "tests/support/scratch.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>

#define MAX_OPEN_FOLDERS 8

static char *folder;

static int
remove_item (const char *path, const struct stat *status, int kind, struct FTW *place)
{
  return remove (path);
}

static void
remove_folder (gpointer data)
{
  g_assert_cmpint (nftw (folder, remove_item, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS), ==, 0);
  g_clear_pointer (&folder, g_free);
}

const char *
thr_test_get_scratch_folder (void)
{
  if (folder == NULL)
    {
      folder = g_dir_make_tmp ("thresher-test-XXXXXX", NULL);
      g_assert_nonnull (folder);
      g_test_queue_destroy (remove_folder, NULL);
    }
  return folder;
}
