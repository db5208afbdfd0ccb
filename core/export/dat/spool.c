/* One nameless file of blocks, and another that only takes up room. */

#include "core/export/dat/spool.h"

#include "core/base/output-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <unistd.h>

struct _ThrSpool
{
  int fd;
  guint32 n_blocks;
  gboolean can_free_blocks;
  int ballast_fd;
  guint64 ballast_size;
};

static gboolean
fail (int number, GError **error)
{
  g_set_error_literal (error, G_IO_ERROR,
                       number == EDQUOT ? G_IO_ERROR_NO_SPACE : g_io_error_from_errno (number),
                       g_strerror (number));
  return FALSE;
}

static off_t
get_offset (guint32 block)
{
  return (off_t) block * (off_t) THR_SPOOL_BLOCK_SIZE;
}

static gboolean
free_block (const ThrSpool *self, guint32 block)
{
  return fallocate (self->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, get_offset (block),
                    THR_SPOOL_BLOCK_SIZE)
         == 0;
}

ThrSpool *
thr_spool_new (const char *directory, GError **error)
{
  ThrSpool *self = g_new0 (ThrSpool, 1);

  self->fd = thr_open_scratch_file (directory);
  self->ballast_fd = self->fd >= 0 ? thr_open_scratch_file (directory) : -1;
  if (self->ballast_fd < 0)
    {
      fail (errno, error);
      thr_spool_free (self);
      return NULL;
    }

  self->can_free_blocks = free_block (self, 0);
  return self;
}

void
thr_spool_free (ThrSpool *self)
{
  thr_spool_release (self);
  if (self->fd >= 0)
    close (self->fd);
  g_free (self);
}

gboolean
thr_spool_reserve (ThrSpool *self, guint64 size, GError **error)
{
  int number;

  do
    number = posix_fallocate (self->ballast_fd, (off_t) self->ballast_size, (off_t) size);
  while (number == EINTR);

  /* A file system that cannot promise room is no reason not to write. Each says so in its own way:
   * a virtual machine's shared folder denies that a file with no name exists. */
  if (number == ENOSPC || number == EDQUOT || number == EFBIG)
    return fail (number, error);

  self->ballast_size += size;
  return TRUE;
}

void
thr_spool_release (ThrSpool *self)
{
  if (self->ballast_fd >= 0)
    close (self->ballast_fd);
  self->ballast_fd = -1;
}

static gboolean
write_block (ThrSpool *self, const char *bytes, GError **error)
{
  for (gsize done = 0; done < THR_SPOOL_BLOCK_SIZE;)
    {
      gssize count = pwrite (self->fd, bytes + done, THR_SPOOL_BLOCK_SIZE - done,
                             get_offset (self->n_blocks) + (off_t) done);

      if (count < 0 && errno != EINTR)
        return fail (errno, error);
      done += MAX (count, 0);
    }
  return TRUE;
}

gboolean
thr_spool_store (ThrSpool *self, ThrSpoolRun *run, GError **error)
{
  while (run->tail->len >= THR_SPOOL_BLOCK_SIZE)
    {
      /* A block that cannot be freed will be on the disk twice. */
      if (!self->can_free_blocks && !thr_spool_reserve (self, THR_SPOOL_BLOCK_SIZE, error))
        return FALSE;
      if (!write_block (self, run->tail->str, error))
        return FALSE;

      g_array_append_val (run->blocks, self->n_blocks);
      self->n_blocks++;
      g_string_erase (run->tail, 0, THR_SPOOL_BLOCK_SIZE);
    }
  return TRUE;
}

gboolean
thr_spool_copy (ThrSpool *self,
                const ThrSpoolRun *run,
                GOutputStream *stream,
                GCancellable *cancellable,
                GError **error)
{
  g_autofree char *bytes = g_malloc (THR_SPOOL_BLOCK_SIZE);

  for (guint i = 0; i < run->blocks->len; i++)
    {
      guint32 block = g_array_index (run->blocks, guint32, i);
      gssize count = pread (self->fd, bytes, THR_SPOOL_BLOCK_SIZE, get_offset (block));

      if (count != THR_SPOOL_BLOCK_SIZE)
        return fail (count < 0 ? errno : EIO, error);

      free_block (self, block);
      if (!g_output_stream_write_all (stream, bytes, THR_SPOOL_BLOCK_SIZE, NULL, cancellable, error))
        return FALSE;
    }
  return g_output_stream_write_all (stream, run->tail->str, run->tail->len, NULL, cancellable, error);
}

void
thr_spool_run_init (ThrSpoolRun *self)
{
  self->blocks = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->tail = g_string_new (NULL);
}

void
thr_spool_run_clear (ThrSpoolRun *self)
{
  g_array_unref (self->blocks);
  g_string_free (self->tail, TRUE);
}
