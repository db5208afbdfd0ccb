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
  ThrInputSet *inputs;
  GOutputStream *stream;
};

/* Writes a block only if the inputs are still sound. The block was made before that
 * check, so nothing in it can have come from a changed file. */
G_DECLARE_FINAL_TYPE (ThrCheckedStream, thr_checked_stream, THR, CHECKED_STREAM, GFilterOutputStream)

struct _ThrCheckedStream
{
  GFilterOutputStream parent_instance;

  const ThrInputSet *inputs;
};

G_DEFINE_FINAL_TYPE (ThrCheckedStream, thr_checked_stream, G_TYPE_FILTER_OUTPUT_STREAM)

static gssize
check_and_write (GOutputStream *stream,
                 const void *data,
                 gsize size,
                 GCancellable *cancellable,
                 GError **error)
{
  ThrCheckedStream *self = THR_CHECKED_STREAM (stream);
  gboolean is_written =
      thr_input_set_check (self->inputs, error)
      && g_output_stream_write_all (self->parent_instance.base_stream, data, size, NULL, cancellable, error);

  return is_written ? (gssize) size : -1;
}

static void
thr_checked_stream_class_init (ThrCheckedStreamClass *class)
{
  G_OUTPUT_STREAM_CLASS (class)->write_fn = check_and_write;
}

static void
thr_checked_stream_init (ThrCheckedStream *self)
{
}

static GOutputStream *
checked_stream_new (int fd, const ThrInputSet *inputs)
{
  g_autoptr (GOutputStream) base = g_unix_output_stream_new (fd, FALSE);
  ThrCheckedStream *self = g_object_new (thr_checked_stream_get_type (), "base-stream", base, NULL);

  self->inputs = inputs;
  return G_OUTPUT_STREAM (self);
}

void
thr_output_file_name_error (const ThrOutputFile *self, GError **error)
{
  g_autofree char *name = g_str_equal (self->path, "-")
                              ? g_strdup (_ ("standard output"))
                              : thr_text_to_printable (thr_text_from_string (self->path));
  g_autofree char *cause = NULL;

  if (error == NULL || *error == NULL || g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CANCELLED)
      || g_error_matches (*error, THR_ERROR, THR_ERROR_CHANGED))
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

/* Few may give a file away, and some file systems have no owners, so a failure is no error. */
static gboolean
give_away (int fd, uid_t owner, gid_t group)
{
  return fchown (fd, owner, group) == 0 || fchown (fd, -1, group) == 0;
}

static mode_t
get_allowed_mode (const ThrAudience *audience, int fd, gid_t group)
{
  if (audience->readers == THR_READERS_ALL)
    return 0777;
  return audience->readers == THR_READERS_GROUP && group == audience->group && !thr_file_has_access_list (fd)
             ? 0770
             : 0700;
}

/* Gives the temporary file the owner and mode of the @older one, if any, as far as @audience allows. */
static gboolean
set_access (ThrOutputFile *self, const struct stat *older, const ThrAudience *audience)
{
  struct stat status;
  mode_t mode;

  if (older != NULL)
    {
      gboolean owner_may_read = audience->readers == THR_READERS_ALL || older->st_uid == audience->owner;

      give_away (self->fd, owner_may_read ? older->st_uid : (uid_t) -1, older->st_gid);
    }
  if (fstat (self->fd, &status) != 0)
    return FALSE;

  /* Another group must not gain what only the older file's had. */
  mode = older == NULL ? status.st_mode : older->st_mode & (status.st_gid == older->st_gid ? 0777 : 0707);

  /* It fails where the file system has no modes. */
  fchmod (self->fd, mode & get_allowed_mode (audience, self->fd, status.st_gid));
  return TRUE;
}

/* Sets errno on failure. */
static gboolean
open_file (ThrOutputFile *self, gboolean is_private)
{
  ThrAudience audience = thr_input_set_find_audience (self->inputs);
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
    return open_temporary (self, 0600, 0600) && set_access (self, &older, &audience);
  return open_temporary (self, 0666, audience.readers == THR_READERS_ALL ? 0666 : 0600)
         && set_access (self, NULL, &audience);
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
  self->inputs = thr_input_set_new ();
  thr_input_set_add_all (self->inputs, inputs, TRUE);
  if (!thr_input_set_check (inputs, error))
    return NULL;
  if (is_an_input (path, inputs))
    {
      g_set_error_literal (error, THR_ERROR, THR_ERROR_IS_INPUT,
                           _ ("It is one of the files being read. Choose another name"));
      thr_output_file_name_error (self, error);
      return NULL;
    }
  if (!open_file (self, is_private))
    {
      fail_with_errno (self, error);
      return NULL;
    }

  self->stream = checked_stream_new (self->fd, self->inputs);
  return g_steal_pointer (&self);
}

ThrOutputFile *
thr_output_file_open (const char *path, const ThrInputSet *inputs, GError **error)
{
  if (!thr_input_set_is_partial (inputs))
    return output_file_new (path, inputs, FALSE, error);

  g_set_error_literal (error, THR_ERROR, THR_ERROR_USAGE,
                       _ ("Only the start of the trace is loaded. Save this once all of it is"));
  return NULL;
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

  thr_input_set_free (self->inputs);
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
  /* An event that could not be read may have left no bytes to check. */
  if (!thr_input_set_check (self->inputs, error))
    return FALSE;
  if (self->target == NULL)
    return TRUE;

  if ((fsync (self->fd) != 0 && errno != EINVAL) || !name_temporary (self)
      || rename (self->temporary, self->target) != 0)
    return fail_with_errno (self, error);

  g_clear_pointer (&self->temporary, g_free);
  return TRUE;
}

gboolean
thr_output_file_save (const char *path,
                      const ThrInputSet *inputs,
                      const void *data,
                      gsize size,
                      GError **error)
{
  g_autoptr (ThrOutputFile) self = thr_output_file_open (path, inputs, error);

  if (self == NULL)
    return FALSE;

  if (g_output_stream_write_all (self->stream, data, size, NULL, NULL, error))
    return thr_output_file_commit (self, error);

  thr_output_file_name_error (self, error);
  return FALSE;
}

gboolean
thr_string_write_out (GString *text, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  gboolean is_written = g_output_stream_write_all (stream, text->str, text->len, NULL, cancellable, error);

  g_string_truncate (text, 0);
  return is_written;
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
