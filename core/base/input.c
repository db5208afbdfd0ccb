/* Opens files, and copies pipes and converted bytes to temporary ones. */

#include "core/base/input.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/shared.h"
#include "core/base/storage.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdatomic.h>
#include <sys/xattr.h>
#include <unistd.h>

#define COPY_SIZE ((gsize) 256 << 10)

/* What an importer may take for its buffers, before it has anything to count. */
#define WORKING_BYTES_PER_BYTE 64
#define MAX_WORKING_BYTES ((guint64) 8 << 20)

/* A hash of a whole file would slow loading, so only this much of it is remembered. */
#define N_SAMPLES 32
#define SAMPLE_SIZE 4096

/* What goes wrong after opening. Any thread may find it out. */
typedef struct
{
  atomic_bool has_changed;
  atomic_bool has_failed;
  atomic_int_least64_t checked_ctime; /* when the file was last known to be sound */
} Health;

struct _ThrInput
{
  char *path;
  guint64 size;

  /* The bytes are in one of these. */
  int fd;
  GBytes *bytes;

  ThrInput *original;       /* NULL unless it was converted; never a converted one itself */
  ThrFileIdentity identity; /* as it was when opened */
  Health *health;
  gboolean is_partial;

  /* These are of a regular file that is read in place. */
  gboolean is_in_place;
  char *absolute_path; /* NULL for standard input */
  GPtrArray *parts;
  guint samples[N_SAMPLES];
};

static gboolean
fail_with_errno (GError **error, const char *what)
{
  int code = errno;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), "%s: %s", what, g_strerror (code));
  return FALSE;
}

gboolean
thr_file_identity_init (ThrFileIdentity *self, int fd)
{
  if (fstat (fd, &self->status) != 0)
    return FALSE;

  self->readers = THR_READERS_OWNER;
  if (S_ISREG (self->status.st_mode) && (self->status.st_mode & S_IRGRP) != 0)
    {
      if ((self->status.st_mode & S_IROTH) != 0)
        self->readers = THR_READERS_ALL;
      else if (!thr_file_has_access_list (fd))
        self->readers = THR_READERS_GROUP;
    }
  return TRUE;
}

gboolean
thr_file_has_access_list (int fd)
{
  return fgetxattr (fd, "system.posix_acl_access", NULL, 0) > 0;
}

static ThrInput *
input_new (const char *path)
{
  ThrInput *self = g_atomic_rc_box_new0 (ThrInput);

  self->path = g_strdup (path);
  self->fd = -1;
  self->health = g_new0 (Health, 1);
  return self;
}

static void
input_clear (gpointer data)
{
  ThrInput *self = data;

  if (self->fd >= 0)
    close (self->fd);
  g_clear_pointer (&self->bytes, g_bytes_unref);
  g_clear_pointer (&self->original, thr_input_unref);
  g_free (self->health);
  g_free (self->absolute_path);
  g_clear_pointer (&self->parts, g_ptr_array_unref);
  g_free (self->path);
}

static ThrInput *
temporary_input_new (const ThrInput *original, GError **error)
{
  g_autoptr (ThrInput) self = input_new (original->path);

  self->identity = original->identity;
  self->fd = thr_scratch_file_open (error);
  return self->fd >= 0 ? g_steal_pointer (&self) : NULL;
}

static gboolean
append (ThrInput *self, const guint8 *data, gsize size, GError **error)
{
  for (gsize done = 0; done < size;)
    {
      gssize written = write (self->fd, data + done, size - done);

      if (written < 0 && errno != EINTR)
        return fail_with_errno (error, _ ("Cannot write a temporary copy (set TMPDIR to put it elsewhere)"));
      done += MAX (written, 0);
    }

  self->size += size;
  return TRUE;
}

/* Waits until @fd can be read, so that a silent pipe can be cancelled. */
static gboolean
wait_for_data (int fd, GCancellable *cancellable, GError **error)
{
  GPollFD fds[2] = { { .fd = fd, .events = G_IO_IN } };
  gboolean can_cancel = g_cancellable_make_pollfd (cancellable, &fds[1]);

  while (g_poll (fds, 1 + can_cancel, -1) < 0 && errno == EINTR)
    continue;
  if (can_cancel)
    g_cancellable_release_fd (cancellable);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

static ThrInput *
copy_pipe (const ThrInput *pipe, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrInput) self = temporary_input_new (pipe, error);
  g_autofree guint8 *buffer = g_malloc (COPY_SIZE);

  while (self != NULL && wait_for_data (pipe->fd, cancellable, error))
    {
      gssize size = read (pipe->fd, buffer, COPY_SIZE);

      if (size == 0)
        return g_steal_pointer (&self);
      if (size < 0 && (errno == EINTR || errno == EAGAIN))
        continue;
      if (!(size < 0 ? fail_with_errno (error, _ ("Cannot read it")) : append (self, buffer, size, error)))
        break;
    }
  return NULL;
}

static gint64
to_nanoseconds (struct timespec time)
{
  return (gint64) ((guint64) time.tv_sec * 1000000000 + time.tv_nsec);
}

/* The samples are evenly spread from the first byte to the last, so they cover all of a small file. */
static void
take_samples (const ThrInput *self, guint *samples)
{
  guint64 last_offset = self->size - MIN (self->size, SAMPLE_SIZE);
  char bytes[SAMPLE_SIZE];

  for (guint i = 0; i < N_SAMPLES; i++)
    {
      gsize size = thr_input_read (self, last_offset * i / (N_SAMPLES - 1), bytes, sizeof bytes);

      samples[i] = thr_hash_text ((ThrText){ bytes, size });
    }
}

static ThrInput *
open_input (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrInput) self = input_new (path);
  gboolean is_stdin = g_str_equal (path, "-");

  /* Without O_NONBLOCK, opening a FIFO that has no writer could not be cancelled. */
  self->fd =
      is_stdin ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (self->fd < 0 || !thr_file_identity_init (&self->identity, self->fd))
    {
      fail_with_errno (error, _ ("Cannot open it"));
      return NULL;
    }

  if (!S_ISREG (self->identity.status.st_mode) && !S_ISFIFO (self->identity.status.st_mode)
      && !S_ISSOCK (self->identity.status.st_mode) && !is_stdin)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE,
                           S_ISDIR (self->identity.status.st_mode) ? _ ("It is a folder, not a trace")
                                                                   : _ ("It is a device, not a trace"));
      return NULL;
    }

  /* Files in tracefs claim to be empty, and standard input may be part-way through. */
  if (!S_ISREG (self->identity.status.st_mode) || self->identity.status.st_size == 0
      || lseek (self->fd, 0, SEEK_CUR) != 0)
    return copy_pipe (self, cancellable, error);

  self->size = self->identity.status.st_size;
  self->absolute_path = is_stdin ? NULL : g_canonicalize_filename (path, NULL);
  self->is_in_place = TRUE;
  self->health->checked_ctime = to_nanoseconds (self->identity.status.st_ctim);
  take_samples (self, self->samples);
  return g_steal_pointer (&self);
}

static gboolean
check_working_room (const ThrInput *self, GError **error)
{
  return thr_memory_check (
      MIN (self->size, MAX_WORKING_BYTES / WORKING_BYTES_PER_BYTE) * WORKING_BYTES_PER_BYTE, error);
}

ThrInput *
thr_input_open (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrInput) self = open_input (path, cancellable, error);

  return self != NULL && check_working_room (self, error) ? g_steal_pointer (&self) : NULL;
}

ThrInput *
thr_input_new_from_command (const char *path,
                            const char *const *command,
                            GPtrArray *parts,
                            GCancellable *cancellable,
                            GError **error)
{
  ThrInput pipe = { .path = (char *) path, .identity.readers = THR_READERS_OWNER };
  g_autoptr (GSubprocess) process = NULL;
  g_autoptr (ThrInput) self = NULL;

  if (stat (path, &pipe.identity.status) != 0)
    fail_with_errno (error, _ ("Cannot open it"));
  else
    process = g_subprocess_newv (command, G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE,
                                 error);
  if (process == NULL)
    return NULL;

  pipe.fd = g_unix_input_stream_get_fd (G_UNIX_INPUT_STREAM (g_subprocess_get_stdout_pipe (process)));
  self = copy_pipe (&pipe, cancellable, error);
  g_subprocess_force_exit (process);
  if (self == NULL || !check_working_room (self, error))
    return NULL;

  self->absolute_path = g_canonicalize_filename (path, NULL);
  self->parts = g_ptr_array_ref (parts);
  return g_steal_pointer (&self);
}

const GPtrArray *
thr_input_get_parts (const ThrInput *self)
{
  return self->parts;
}

ThrInput *
thr_input_new_from_bytes (const char *name, GBytes *bytes)
{
  ThrInput *self = input_new (name);

  self->bytes = g_bytes_ref (bytes);
  self->size = g_bytes_get_size (bytes);
  return self;
}

/* Files that were joined with `cat` hold several compressed streams. */
static gboolean
starts_another_stream (const ThrInput *self, guint64 first_offset, guint64 offset)
{
  guint16 first_magic = 0;
  guint16 magic = 0;

  return thr_input_read (self, first_offset, &first_magic, sizeof magic) == sizeof magic
         && thr_input_read (self, offset, &magic, sizeof magic) == sizeof magic && magic == first_magic;
}

ThrInput *
thr_input_convert (ThrInput *original,
                   guint64 offset,
                   GConverter *converter,
                   GError **damage,
                   GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (ThrInput) self = temporary_input_new (original, error);
  g_autofree guint8 *in = g_malloc (COPY_SIZE / 8);
  g_autofree guint8 *out = g_malloc (COPY_SIZE);
  guint64 position = offset;

  if (self == NULL)
    return NULL;
  self->original = thr_input_ref (original->original != NULL ? original->original : original);

  while (!g_cancellable_set_error_if_cancelled (cancellable, error))
    {
      gsize size = thr_input_read (original, position, in, COPY_SIZE / 8);
      gboolean is_last = size < COPY_SIZE / 8 || position + size == original->size;
      GConverterFlags flags = is_last ? G_CONVERTER_INPUT_AT_END : G_CONVERTER_NO_FLAGS;
      gsize consumed = 0;
      gsize produced = 0;
      GConverterResult result =
          g_converter_convert (converter, in, size, out, COPY_SIZE, flags, &consumed, &produced, damage);

      if (result == G_CONVERTER_ERROR)
        return g_steal_pointer (&self);
      if (!append (self, out, produced, error))
        break;

      position += consumed;
      if (self->size > thr_growth_get_limit (MIN (position - offset, self->original->size)))
        {
          g_set_error (error, THR_ERROR, THR_ERROR_LIMIT,
                       _ ("By byte %llu it has grown more than %d times in unpacking, which no trace does"),
                       (unsigned long long) position, THR_MAX_GROWTH);
          break;
        }

      if (result == G_CONVERTER_FINISHED && !starts_another_stream (original, offset, position))
        return check_working_room (self, error) ? g_steal_pointer (&self) : NULL;
      if (result == G_CONVERTER_FINISHED)
        g_converter_reset (converter);
    }
  return NULL;
}

THR_DEFINE_SHARED (ThrInput, thr_input, input_clear)

const char *
thr_input_get_path (const ThrInput *self)
{
  return self->path;
}

guint64
thr_input_get_size (const ThrInput *self)
{
  return self->size;
}

static const ThrInput *
get_stored (const ThrInput *self)
{
  return self->original != NULL ? self->original : self;
}

guint64
thr_input_get_stored_size (const ThrInput *self)
{
  return get_stored (self)->size;
}

gsize
thr_input_read (const ThrInput *self, guint64 offset, void *buffer, gsize size)
{
  gsize done = 0;

  /* Another file's bytes must not pass for this one's. */
  if (offset >= self->size || size == 0 || self->health->has_changed)
    return 0;
  size = MIN (size, self->size - offset);

  if (self->bytes != NULL)
    {
      memcpy (buffer, (const guint8 *) g_bytes_get_data (self->bytes, NULL) + offset, size);
      return size;
    }

  while (done < size)
    {
      gssize count = pread (self->fd, (guint8 *) buffer + done, size - done, (off_t) (offset + done));

      /* It was cut, and may have grown again by the time that anyone checks. */
      if (count == 0)
        self->health->has_changed = TRUE;
      if (count == 0 || (count < 0 && errno != EINTR))
        break;
      done += MAX (count, 0);
    }
  return done;
}

gboolean
thr_input_identify (const ThrInput *self, ThrFileIdentity *identity)
{
  const ThrInput *stored = get_stored (self);

  if (stored->is_in_place && thr_file_identity_init (identity, stored->fd))
    return TRUE;

  *identity = stored->identity;
  return stored->bytes == NULL;
}

const char *
thr_input_get_absolute_path (const ThrInput *self)
{
  return get_stored (self)->absolute_path;
}

static gboolean
has_same_mtime (const struct stat *a, const struct stat *b)
{
  return to_nanoseconds (a->st_mtim) == to_nanoseconds (b->st_mtim);
}

/* A new ctime alone comes from renaming and deleting, but also from a writer that put the
 * mtime back. A larger size comes from appending, but also from a longer recording. The
 * samples tell those apart. */
static gboolean
keeps_its_bytes (const ThrInput *self)
{
  const struct stat *then = &self->identity.status;
  guint samples[N_SAMPLES];
  struct stat now;

  /* On a network, a deleted file can be gone even for those who have it open. */
  if (fstat (self->fd, &now) != 0 || now.st_size < then->st_size
      || (now.st_size == then->st_size && !has_same_mtime (&now, then)))
    return FALSE;
  if (now.st_size == then->st_size && to_nanoseconds (now.st_ctim) == self->health->checked_ctime)
    return TRUE;

  take_samples (self, samples);
  if (memcmp (samples, self->samples, sizeof samples) != 0)
    return FALSE;

  self->health->checked_ctime = to_nanoseconds (now.st_ctim);
  return TRUE;
}

gboolean
thr_input_check (const ThrInput *self, GError **error)
{
  const ThrInput *stored = get_stored (self);

  if (stored->is_in_place && !stored->health->has_changed && !keeps_its_bytes (stored))
    stored->health->has_changed = TRUE;

  if (stored->health->has_changed)
    g_set_error_literal (error, THR_ERROR, THR_ERROR_CHANGED, _ ("It has changed since it was opened"));
  else if (self->health->has_failed)
    g_set_error_literal (error, THR_ERROR, THR_ERROR_CHANGED,
                         _ ("Some of its events could not be read again"));
  else
    return TRUE;

  thr_error_name_file (error, self->path);
  return FALSE;
}

void
thr_input_note_failure (const ThrInput *self)
{
  self->health->has_failed = TRUE;
}

gboolean
thr_input_has_changed (const ThrInput *self)
{
  const ThrInput *stored = get_stored (self);
  const struct stat *then = &stored->identity.status;
  struct stat now;

  if (stored->absolute_path == NULL)
    return FALSE;

  return stat (stored->absolute_path, &now) < 0 || now.st_dev != then->st_dev || now.st_ino != then->st_ino
         || now.st_size != then->st_size || !has_same_mtime (&now, then) || !thr_input_check (self, NULL);
}

void
thr_input_mark_partial (ThrInput *self)
{
  self->is_partial = TRUE;
}

gboolean
thr_input_is_partial (const ThrInput *self)
{
  return self->is_partial;
}
