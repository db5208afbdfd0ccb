/* Finds, merges, writes and prunes the files of kept work. */

#include "core/session/kept-work.h"

#include "core/base/error.h"
#include "core/session/trace-files.h"
#include "core/session/workspace-file.h"
#include "core/session/workspace-json.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#define WORK_SUFFIX ".json"
#define EARLIER_SUFFIX ".earlier" WORK_SUFFIX
#define LINK_SUFFIX ".link"
#define KEY_LENGTH 32

#define LOCK_ATTEMPTS 500
#define LOCK_PAUSE_US 10000

struct _ThrKeptWork
{
  char *folder, *path, *earlier_path, *link_path;
  GPtrArray *paths, *fingerprints; /* of the trace's files */

  /* These two may be the same. */
  ThrWorkspace *seen;  /* at the last update */
  ThrWorkspace *saved; /* at the last update that left nothing unsaved */

  ThrWorkspaceParts unsaved, borrowed;
  gboolean adds_all_bookmarks;   /* and not only those that have changed since `saved` */
  ThrWorkspaceParts in_the_file; /* those of `seen` to write again if the file goes */
};

/* Names */

static int
compare_strings (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static char *
make_key (const GPtrArray *strings)
{
  g_autoptr (GChecksum) sum = g_checksum_new (G_CHECKSUM_SHA256);

  for (guint i = 0; i < strings->len; i++)
    g_checksum_update (sum, strings->pdata[i], (gssize) strlen (strings->pdata[i]) + 1);
  return g_strndup (g_checksum_get_string (sum), KEY_LENGTH);
}

ThrKeptWork *
thr_kept_work_new (const char *folder, const GArray *files)
{
  ThrKeptWork *self = g_new0 (ThrKeptWork, 1);
  g_autoptr (GPtrArray) sorted = g_ptr_array_new ();
  g_autofree char *key = NULL;
  g_autofree char *names = NULL;

  self->paths = g_ptr_array_new_with_free_func (g_free);
  self->fingerprints = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < files->len; i++)
    {
      const ThrSavedFile *file = &g_array_index (files, ThrSavedFile, i);

      g_ptr_array_add (self->paths, thr_path_make_real (file->path));
      g_ptr_array_add (self->fingerprints, g_strdup (file->fingerprint));
    }
  g_ptr_array_extend (sorted, self->fingerprints, NULL, NULL);
  g_ptr_array_sort (sorted, compare_strings);
  key = make_key (sorted);
  names = make_key (self->paths);

  self->folder = g_strdup (folder);
  self->path = g_strconcat (folder, "/", key, WORK_SUFFIX, NULL);
  self->earlier_path = g_strconcat (folder, "/", key, EARLIER_SUFFIX, NULL);
  self->link_path = g_strconcat (folder, "/", names, LINK_SUFFIX, NULL);
  return self;
}

ThrKeptWork *
thr_kept_work_new_like (const ThrKeptWork *other)
{
  g_autoptr (GArray) files = g_array_new (FALSE, FALSE, sizeof (ThrSavedFile));

  for (guint i = 0; i < other->paths->len; i++)
    g_array_append_vals (files, &(ThrSavedFile){ other->paths->pdata[i], 0, other->fingerprints->pdata[i] },
                         1);
  return thr_kept_work_new (other->folder, files);
}

/* Puts @work, which may be NULL, in @slot, and frees what was there unless the other slot has it. */
static void
hold (ThrKeptWork *self, ThrWorkspace **slot, ThrWorkspace *work)
{
  ThrWorkspace *old = *slot;

  *slot = work;
  if (old != NULL && old != self->seen && old != self->saved)
    thr_workspace_free (old);
}

void
thr_kept_work_free (ThrKeptWork *self)
{
  hold (self, &self->seen, NULL);
  hold (self, &self->saved, NULL);
  g_ptr_array_unref (self->paths);
  g_ptr_array_unref (self->fingerprints);
  g_free (self->folder);
  g_free (self->path);
  g_free (self->earlier_path);
  g_free (self->link_path);
  g_free (self);
}

/* The folder */

static gboolean
fail_with_errno (const char *path, GError **error)
{
  int number = errno;

  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (number), g_strerror (number));
  thr_error_name_file (error, path);
  return FALSE;
}

/* Returns a descriptor to close, or -1. It gives up after a while, as the holder may be stopped. */
static int
lock_folder (const ThrKeptWork *self, GError **error)
{
  g_autofree char *path = g_build_filename (self->folder, "lock", NULL);
  int fd =
      g_mkdir_with_parents (self->folder, 0700) == 0 ? open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;

  for (guint i = 0; fd >= 0 && i < LOCK_ATTEMPTS; i++)
    {
      if (flock (fd, LOCK_EX | LOCK_NB) == 0)
        return fd;
      if (errno != EWOULDBLOCK)
        break;
      g_usleep (LOCK_PAUSE_US);
    }

  fail_with_errno (self->folder, error);
  if (fd >= 0)
    close (fd);
  return -1;
}

/* In nanoseconds; 0 if there is no such file. */
static gint64
get_change_time (const char *path)
{
  struct stat status;

  return stat (path, &status) == 0
             ? status.st_mtim.tv_sec * G_GINT64_CONSTANT (1000000000) + status.st_mtim.tv_nsec
             : 0;
}

gboolean
thr_kept_work_is_newer_than (const ThrKeptWork *self, const char *path)
{
  return get_change_time (self->path) > get_change_time (path);
}

typedef struct
{
  gint64 time;
  const char *path;
} Dated;

static int
compare_latest_first (gconstpointer a, gconstpointer b)
{
  gint64 first = ((const Dated *) a)->time, second = ((const Dated *) b)->time;

  return (first < second) - (first > second);
}

static GPtrArray *
list_files (const char *folder, const char *suffix)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    if (g_str_has_suffix (name, suffix))
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  return paths;
}

/* What cannot be read may hold anything. */
static gboolean
holds_only_a_view (const char *path)
{
  g_autoptr (ThrWorkspace) work = thr_workspace_read (path, NULL);

  return work != NULL && !work->has_unknown_rules
         && work->bookmarks->len + work->rules->len + work->plots->len + work->pairs->len == 0;
}

static void
prune (const char *folder)
{
  g_autoptr (GPtrArray) paths = list_files (folder, WORK_SUFFIX);
  g_autoptr (GPtrArray) links = list_files (folder, LINK_SUFFIX);
  g_autoptr (GArray) files = g_array_new (FALSE, FALSE, sizeof (Dated));

  for (guint i = 0; i < paths->len; i++)
    g_array_append_vals (files, &(Dated){ get_change_time (paths->pdata[i]), paths->pdata[i] }, 1);
  g_array_sort (files, compare_latest_first);

  for (guint i = THR_MAX_KEPT_VIEWS; i < files->len; i++)
    if (holds_only_a_view (g_array_index (files, Dated, i).path))
      g_unlink (g_array_index (files, Dated, i).path);
  for (guint i = 0; i < links->len; i++)
    if (!g_file_test (links->pdata[i], G_FILE_TEST_EXISTS))
      g_unlink (links->pdata[i]);
}

/* Reading */

/* Puts the files of @work in our order and at our paths. Returns FALSE if they are other files. */
static gboolean
match_files (const ThrKeptWork *self, ThrWorkspace *work)
{
  ThrSavedFile *files = (gpointer) work->files->data;

  if (work->files->len != self->paths->len)
    return FALSE;

  for (guint i = 0; i < work->files->len; i++)
    {
      guint match = i;

      while (match < work->files->len
             && g_strcmp0 (files[match].fingerprint, self->fingerprints->pdata[i]) != 0)
        match++;
      if (match == work->files->len)
        return FALSE;

      if (match != i)
        thr_workspace_swap_files (work, i, match);
      files[i].path = thr_workspace_keep (work, self->paths->pdata[i]);
      files[i].fingerprint = NULL;
    }
  return TRUE;
}

/* An error of G_IO_ERROR says nothing about the content. */
static ThrWorkspace *
read_file (const ThrKeptWork *self, const char *path, GError **error)
{
  g_autoptr (ThrWorkspace) work = thr_workspace_read (path, error);

  if (work == NULL)
    return NULL;
  if (work->has_unknown_rules || work->kernelshark != NULL || !match_files (self, work))
    {
      g_set_error_literal (error, THR_ERROR, THR_ERROR_DAMAGED, "");
      return NULL;
    }

  thr_workspace_set_origin (work, NULL, NULL);
  g_ptr_array_set_size (work->left_out, 0);
  return g_steal_pointer (&work);
}

/* With the lock held. Sets @work to NULL if there is none, or it was damaged and is out of the way. */
static gboolean
read_or_set_aside (const ThrKeptWork *self, ThrWorkspace **work, char **aside, GError **error)
{
  g_autoptr (GError) fault = NULL;

  *work = read_file (self, self->path, &fault);
  if (*work != NULL || g_error_matches (fault, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    return TRUE;
  if (fault->domain == G_IO_ERROR)
    {
      g_propagate_error (error, g_steal_pointer (&fault));
      return FALSE;
    }

  *aside = thr_workspace_set_aside (self->path);
  return *aside != NULL || fail_with_errno (self->path, error);
}

ThrWorkspace *
thr_kept_work_read (ThrKeptWork *self, GPtrArray *warnings)
{
  ThrWorkspace *work = read_file (self, self->path, NULL);
  g_autofree char *aside = NULL;
  g_autofree char *message = NULL;
  int lock;

  /* Files are replaced whole, so only setting one aside needs the lock. */
  if (work == NULL && g_file_test (self->path, G_FILE_TEST_EXISTS))
    {
      lock = lock_folder (self, NULL);
      if (lock >= 0)
        {
          read_or_set_aside (self, &work, &aside, NULL);
          close (lock);
        }
      if (work == NULL)
        {
          message = g_strdup_printf (_ ("Your earlier work on this trace could not be read. It is in %s"),
                                     aside != NULL ? aside : self->path);
          g_ptr_array_add (warnings, thr_text_to_printable (thr_text_from_string (message)));
        }
    }
  return work;
}

ThrWorkspace *
thr_kept_work_read_earlier (const ThrKeptWork *self)
{
  ThrWorkspace *work = read_file (self, self->earlier_path, NULL);

  /* Any that the present work lacks have been removed on purpose. */
  if (work != NULL)
    g_array_set_size (work->bookmarks, 0);
  return work;
}

ThrWorkspace *
thr_kept_work_read_namesake (const ThrKeptWork *self)
{
  g_autofree char *name = g_file_read_link (self->link_path, NULL);
  g_autofree char *path = name != NULL ? g_build_filename (self->folder, name, NULL) : NULL;
  g_autoptr (ThrWorkspace) work = path != NULL ? thr_workspace_read (path, NULL) : NULL;

  if (work == NULL || work->files->len != self->paths->len)
    return NULL;

  g_ptr_array_set_size (work->left_out, 0);
  return g_steal_pointer (&work);
}

/* Writing */

/* Makes in @kept the changes that lead from `saved` to `seen`. A bookmark that someone else has
 * changed meanwhile is not removed, and if both have changed it, it gets the texts of both. */
static void
merge_bookmarks (const ThrKeptWork *self, ThrWorkspace *kept)
{
  ThrBookmark *theirs = (gpointer) kept->bookmarks->data;
  guint n_left = 0;

  for (guint i = 0; i < kept->bookmarks->len; i++)
    {
      const ThrBookmark *before = thr_workspace_find_bookmark (self->saved, theirs[i].time);
      const ThrBookmark *now = thr_workspace_find_bookmark (self->seen, theirs[i].time);

      if (!thr_bookmark_equal (&theirs[i], before) || thr_bookmark_equal (before, now))
        theirs[n_left++] = theirs[i];
    }
  g_array_set_size (kept->bookmarks, n_left);

  for (guint i = 0; i < self->seen->bookmarks->len; i++)
    {
      const ThrBookmark *now = &g_array_index (self->seen->bookmarks, ThrBookmark, i);

      if (self->adds_all_bookmarks
          || !thr_bookmark_equal (now, thr_workspace_find_bookmark (self->saved, now->time)))
        thr_workspace_add_bookmark (kept, now);
    }
}

/* Gives @kept, which may be new, our files and offsets. */
static void
take_files (const ThrKeptWork *self, ThrWorkspace *kept)
{
  for (guint i = 0; i < self->paths->len; i++)
    {
      if (i == kept->files->len)
        thr_workspace_append_file (kept, self->paths->pdata[i]);
      g_array_index (kept->files, ThrSavedFile, i).fingerprint = self->fingerprints->pdata[i];
    }
  thr_workspace_take_offsets (kept, self->seen->files);
}

/* Whether rules would go that the user has not removed, because they were not on screen. */
static gboolean
displaces_rules (const ThrKeptWork *self, const ThrWorkspace *kept)
{
  return (self->unsaved & THR_PART_RULES) && kept->rules->len > 0
         && thr_workspace_compare (kept, self->saved, THR_PART_RULES)
         && thr_workspace_compare (kept, self->seen, THR_PART_RULES);
}

/* It only leads to an offer, so a file system without links may do without. */
static gboolean
link_names (const ThrKeptWork *self)
{
  g_autofree char *name = g_path_get_basename (self->path);

  g_unlink (self->link_path);
  return symlink (name, self->link_path) == 0;
}

/* With the lock held. */
static gboolean
write_unsaved (ThrKeptWork *self, GError **error)
{
  g_autoptr (ThrWorkspace) kept = NULL;
  g_autofree char *aside = NULL;
  g_autofree char *text = NULL;
  gboolean is_new;

  if (!read_or_set_aside (self, &kept, &aside, error))
    return FALSE;

  is_new = kept == NULL;
  if (is_new)
    {
      kept = thr_workspace_new ();
      self->unsaved |= self->in_the_file;
      self->adds_all_bookmarks = TRUE;
    }

  take_files (self, kept);
  if (displaces_rules (self, kept) && !thr_workspace_save_privately (kept, self->earlier_path, error))
    return FALSE;

  merge_bookmarks (self, kept);
  text = thr_workspace_write_mixed (kept, self->seen, self->unsaved & ~THR_PART_BOOKMARKS, self->path);
  if (!thr_workspace_save_text_privately (text, self->path, error))
    return FALSE;

  link_names (self);
  if (is_new)
    prune (self->folder);
  return TRUE;
}

void
thr_kept_work_begin (ThrKeptWork *self,
                     ThrWorkspace *work,
                     ThrWorkspaceParts unsaved,
                     ThrWorkspaceParts borrowed)
{
  self->seen = self->saved = work;
  self->unsaved = unsaved & ~borrowed;
  self->borrowed = borrowed;
  self->adds_all_bookmarks = (self->unsaved & THR_PART_BOOKMARKS) != 0;

  /* The lanes may be those that the graph chose, which are not worth keeping. */
  self->in_the_file = (work->has_lanes ? THR_ALL_PARTS : THR_ALL_PARTS & ~THR_PART_LANES) & ~borrowed;
}

static void
note_changes (ThrKeptWork *self, ThrWorkspaceParts changed)
{
  if (self->borrowed == THR_ALL_PARTS)
    {
      changed = changed & ~THR_PART_VIEW ? THR_ALL_PARTS : 0;
      self->adds_all_bookmarks = TRUE;
    }

  self->unsaved |= changed;
  self->in_the_file |= changed;
  self->borrowed &= ~changed;
}

gboolean
thr_kept_work_update (ThrKeptWork *self, ThrWorkspace *work, ThrWorkspaceParts ignored, GError **error)
{
  note_changes (self, thr_workspace_compare (self->seen, work, THR_ALL_PARTS & ~ignored));
  hold (self, &self->seen, work);

  if (self->unsaved != 0)
    {
      int lock = lock_folder (self, error);
      gboolean is_written = lock >= 0 && write_unsaved (self, error);

      if (lock >= 0)
        close (lock);
      if (!is_written)
        return FALSE;

      self->unsaved = 0;
      self->adds_all_bookmarks = FALSE;
    }

  hold (self, &self->saved, work);
  return TRUE;
}

ThrWorkspaceParts
thr_kept_work_get_borrowed (const ThrKeptWork *self)
{
  return self->borrowed;
}
