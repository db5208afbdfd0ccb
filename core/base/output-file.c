/* Writes beside a file, and then takes its place. */

#include "core/base/output-file.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LINKS 40
#define MAX_NAME_ATTEMPTS 100
#define TEMPORARY_PREFIX ".thresher-"

struct _ThrOutputFile
{
  char *path;      /* as it was given */
  char *target;    /* with links followed; NULL if it is written directly */
  char *directory; /* of the target */
  char *temporary; /* NULL while the file has no name, and once it is in place */
  int fd;
  GOutputStream *stream;
};

void
thr_output_file_name_error (const ThrOutputFile *self, GError **error)
{
  g_autofree char *name = g_str_equal (self->path, "-")
                              ? g_strdup (_ ("standard output"))
                              : thr_text_to_printable (thr_text_from_string (self->path));
  g_autofree char *cause = NULL;

  if (error == NULL || *error == NULL || g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  cause = (*error)->message;
  /* Translators: a file's name, and the reason. */
  (*error)->message = g_strdup_printf (_ ("Cannot write %s: %s"), name, cause);
}

static gboolean
fail_with_errno (const ThrOutputFile *self, GError **error)
{
  int number = errno;

  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (number), g_strerror (number));
  thr_output_file_name_error (self, error);
  return FALSE;
}

/* Unlike realpath(), it allows the last link to lead to a file that does not exist yet. */
static char *
follow_links (const char *path)
{
  g_autofree char *current = g_strdup (path);

  for (guint i = 0; i < MAX_LINKS; i++)
    {
      g_autofree char *link = g_file_read_link (current, NULL);
      g_autofree char *directory = g_path_get_dirname (current);

      if (link == NULL)
        break;
      g_free (current);
      current = g_path_is_absolute (link) ? g_strdup (link) : g_build_filename (directory, link, NULL);
    }
  return g_steal_pointer (&current);
}

static char *
get_proc_path (int fd)
{
  return g_strdup_printf ("/proc/self/fd/%d", fd);
}

/* A file with no name leaves nothing behind even if we are killed. Naming it needs /proc.
 * Others could open one with a name and read it later, so that starts with @named_mode. */
static gboolean
open_temporary (ThrOutputFile *self, mode_t nameless_mode, mode_t named_mode)
{
  self->fd = open (self->directory, O_TMPFILE | O_RDWR | O_CLOEXEC, nameless_mode);
  if (self->fd >= 0)
    {
      g_autofree char *proc_path = get_proc_path (self->fd);

      if (access (proc_path, F_OK) == 0)
        return TRUE;
      close (self->fd);
    }

  self->temporary = g_build_filename (self->directory, TEMPORARY_PREFIX "XXXXXX", NULL);
  self->fd = g_mkstemp_full (self->temporary, O_RDWR | O_CLOEXEC, (int) named_mode);
  if (self->fd < 0)
    g_clear_pointer (&self->temporary, g_free);
  return self->fd >= 0;
}

/* Few may give a file away, and some file systems have no owners, so the caller may ignore a failure. */
static gboolean
give_away (int fd, uid_t owner, gid_t group)
{
  return fchown (fd, owner, group) == 0 || fchown (fd, -1, group) == 0;
}

/* Gives the temporary file the owner and mode of the @older one, if any, as far as @inputs allow. */
static gboolean
set_access (ThrOutputFile *self, const struct stat *older, const ThrInputSet *inputs)
{
  struct stat status;
  mode_t mode;

  if (older != NULL)
    give_away (self->fd, thr_input_set_is_readable_by (inputs, older->st_uid) ? older->st_uid : (uid_t) -1,
               older->st_gid);
  if (fstat (self->fd, &status) != 0)
    return FALSE;

  /* Another group must not gain what only the older file's had. */
  mode = older == NULL ? status.st_mode : older->st_mode & (status.st_gid == older->st_gid ? 0777 : 0707);

  /* It fails where the file system has no modes. */
  fchmod (self->fd, mode & thr_input_set_get_allowed_mode (inputs, self->fd));
  return TRUE;
}

/* Sets errno on failure. */
static gboolean
open_file (ThrOutputFile *self, const ThrInputSet *inputs, gboolean is_private)
{
  struct stat older;
  gboolean exists;

  if (g_str_equal (self->path, "-"))
    return (self->fd = fcntl (STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) >= 0;

  exists = stat (self->path, &older) == 0;
  if (!exists && (errno != ENOENT || self->path[0] == '\0'))
    return FALSE;
  if (exists && !S_ISREG (older.st_mode))
    return (self->fd = open (self->path, O_WRONLY | O_CLOEXEC | O_NOCTTY)) >= 0;
  if (exists && access (self->path, W_OK) != 0)
    return FALSE;

  self->target = follow_links (self->path);
  self->directory = g_path_get_dirname (self->target);
  if (is_private)
    return open_temporary (self, 0600, 0600);
  if (exists)
    return open_temporary (self, 0600, 0600) && set_access (self, &older, inputs);
  return open_temporary (self, 0666, thr_input_set_is_public (inputs) ? 0666 : 0600)
         && set_access (self, NULL, inputs);
}

static gboolean
is_an_input (const char *path, const ThrInputSet *inputs)
{
  struct stat status;

  return (g_str_equal (path, "-") ? fstat (STDOUT_FILENO, &status) : stat (path, &status)) == 0
         && thr_input_set_contains (inputs, &status);
}

static ThrOutputFile *
output_file_new (const char *path, const ThrInputSet *inputs, gboolean is_private, GError **error)
{
  g_autoptr (ThrOutputFile) self = g_new0 (ThrOutputFile, 1);

  self->path = g_strdup (path);
  self->fd = -1;
  if (is_an_input (path, inputs))
    {
      g_set_error_literal (error, THR_ERROR, THR_ERROR_IS_INPUT,
                           _ ("It is one of the files being read. Choose another name"));
      thr_output_file_name_error (self, error);
      return NULL;
    }
  if (!open_file (self, inputs, is_private))
    {
      fail_with_errno (self, error);
      return NULL;
    }

  self->stream = g_unix_output_stream_new (self->fd, FALSE);
  return g_steal_pointer (&self);
}

ThrOutputFile *
thr_output_file_open_from (const char *path, const ThrInputSet *inputs, GError **error)
{
  return output_file_new (path, inputs, FALSE, error);
}

ThrOutputFile *
thr_output_file_open (const char *path, GError **error)
{
  return thr_output_file_open_from (path, NULL, error);
}

ThrOutputFile *
thr_output_file_open_private (const char *path, uid_t owner, gid_t group, GError **error)
{
  ThrOutputFile *self = output_file_new (path, NULL, TRUE, error);

  if (self != NULL && self->target != NULL)
    {
      fchmod (self->fd, 0600); /* whatever the umask took away */
      give_away (self->fd, owner, group);
    }
  return self;
}

void
thr_output_file_free (ThrOutputFile *self)
{
  g_clear_object (&self->stream);
  if (self->fd >= 0)
    close (self->fd);
  if (self->temporary != NULL)
    unlink (self->temporary);

  g_free (self->path);
  g_free (self->target);
  g_free (self->directory);
  g_free (self->temporary);
  g_free (self);
}

GOutputStream *
thr_output_file_get_stream (const ThrOutputFile *self)
{
  return self->stream;
}

const char *
thr_output_file_get_directory (const ThrOutputFile *self)
{
  return self->directory;
}

/* linkat() cannot replace a file, so the file gets another name first. */
static gboolean
name_temporary (ThrOutputFile *self)
{
  g_autofree char *proc_path = get_proc_path (self->fd);

  for (guint i = 0; i < MAX_NAME_ATTEMPTS && self->temporary == NULL; i++)
    {
      g_autofree char *name =
          g_strdup_printf ("%s/" TEMPORARY_PREFIX "%08x", self->directory, g_random_int ());

      if (linkat (AT_FDCWD, proc_path, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0)
        self->temporary = g_steal_pointer (&name);
      else if (errno != EEXIST)
        break;
    }
  return self->temporary != NULL;
}

gboolean
thr_output_file_commit (ThrOutputFile *self, GError **error)
{
  if (self->target == NULL)
    return TRUE;

  if ((fsync (self->fd) != 0 && errno != EINVAL) || !name_temporary (self)
      || rename (self->temporary, self->target) != 0)
    return fail_with_errno (self, error);

  g_clear_pointer (&self->temporary, g_free);
  return TRUE;
}

gboolean
thr_output_file_save (const char *path, const void *data, gsize size, GError **error)
{
  return thr_output_file_save_from (path, NULL, data, size, error);
}

gboolean
thr_output_file_save_from (const char *path,
                           const ThrInputSet *inputs,
                           const void *data,
                           gsize size,
                           GError **error)
{
  g_autoptr (ThrOutputFile) self = thr_output_file_open_from (path, inputs, error);

  if (self == NULL)
    return FALSE;

  for (gsize done = 0; done < size;)
    {
      gssize count = write (self->fd, (const char *) data + done, size - done);

      if (count < 0 && errno != EINTR)
        return fail_with_errno (self, error);
      done += MAX (count, 0);
    }
  return thr_output_file_commit (self, error);
}

int
thr_open_scratch_file (const char *directory)
{
  g_autofree char *name = g_build_filename (directory, TEMPORARY_PREFIX "XXXXXX", NULL);
  int fd = g_mkstemp_full (name, O_RDWR | O_CLOEXEC, 0600);

  if (fd >= 0)
    unlink (name);
  return fd;
}
