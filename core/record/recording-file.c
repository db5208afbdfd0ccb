/* Checks each reply, and hands it to the writer. */

#include "core/record/recording-file.h"

#include "core/base/reader.h"
#include "core/export/dat/writer.h"
#include "core/model/ids.h"

#include <sys/stat.h>
#include <unistd.h>

#define MAX_BUFFERS 2
#define MIN_PAGE_SIZE 1024
#define MAX_PAGE_SIZE (1u << 20)
#define MAX_OPTIONS_SIZE (16u << 20)

struct _ThrRecordingFile
{
  ThrOutputFile *output;
  ThrDatWriter *writer; /* NULL until the machine is known */
  guint32 n_cpus;
  guint32 page_sizes[MAX_BUFFERS];
  guint n_buffers;
  gsize options_size;
};

/* For "-o - >FILE", where the shell has made the file. */
static void
make_standard_output_private (void)
{
  struct stat status;

  if (fstat (STDOUT_FILENO, &status) == 0 && S_ISREG (status.st_mode))
    fchmod (STDOUT_FILENO, 0600);
}

ThrRecordingFile *
thr_recording_file_open (const char *path, const ThrUser *owner, GError **error)
{
  g_autoptr (ThrRecordingFile) self = g_new0 (ThrRecordingFile, 1);

  if (g_str_equal (path, "-"))
    make_standard_output_private ();
  self->output = owner != NULL ? thr_output_file_open_private (path, owner->uid, owner->gid, error)
                               : thr_output_file_open_private (path, -1, -1, error);
  return self->output != NULL ? g_steal_pointer (&self) : NULL;
}

void
thr_recording_file_free (ThrRecordingFile *self)
{
  g_clear_pointer (&self->writer, thr_dat_writer_free);
  g_clear_pointer (&self->output, thr_output_file_free);
  g_free (self);
}

static gboolean
check_writing (const ThrRecordingFile *self, gboolean is_written, GError **error)
{
  if (!is_written)
    thr_output_file_name_error (self->output, error);
  return is_written;
}

static gboolean
is_page_size (guint64 size)
{
  return size >= MIN_PAGE_SIZE && size <= MAX_PAGE_SIZE && (size & (size - 1)) == 0;
}

static gboolean
add_machine (ThrRecordingFile *self, const ThrReply *reply, GError **error)
{
  const guint8 *traits = (const guint8 *) reply->bytes.data;

  if (self->writer != NULL || !is_page_size (reply->a) || reply->b > THR_MAX_CPUS || reply->bytes.length != 2)
    return thr_channel_fail_as_garbled (error);

  self->n_cpus = reply->b;
  self->writer = thr_dat_writer_new (
      self->output, &(ThrDatMachine){ traits[0] != 0, traits[1], reply->a, reply->b }, error);
  return check_writing (self, self->writer != NULL, error);
}

static gboolean
add_buffer (ThrRecordingFile *self, const ThrReply *reply, GError **error)
{
  ThrReader reader = thr_reader_make (reply->bytes.data, reply->bytes.length, FALSE);
  const char *name, *clock;

  if (self->n_buffers == MAX_BUFFERS || !is_page_size (reply->a) || !thr_reader_string (&reader, &name)
      || !thr_reader_string (&reader, &clock)
      || thr_dat_writer_add_buffer (self->writer, name, clock, reply->a) != self->n_buffers)
    return thr_channel_fail_as_garbled (error);

  self->page_sizes[self->n_buffers++] = reply->a;
  return TRUE;
}

static gboolean
add_section (ThrRecordingFile *self, const ThrReply *reply, GError **error)
{
  if (reply->a < THR_DAT_ID_HEADERS || reply->a > THR_DAT_ID_COMMAND_LINES)
    return thr_channel_fail_as_garbled (error);
  return check_writing (self, thr_dat_writer_set_section (self->writer, reply->a, reply->bytes, error),
                        error);
}

static gboolean
add_option (ThrRecordingFile *self, const ThrReply *reply, GError **error)
{
  self->options_size += reply->bytes.length;
  if ((reply->a != THR_DAT_ID_UNAME && reply->a != THR_DAT_ID_VERSION
       && reply->a != THR_DAT_ID_CPU_STATISTICS)
      || reply->bytes.length == 0 || self->options_size > MAX_OPTIONS_SIZE)
    return thr_channel_fail_as_garbled (error);

  thr_dat_writer_add_option (self->writer, reply->a, reply->bytes);
  return TRUE;
}

static gboolean
add_pages (ThrRecordingFile *self, const ThrReply *reply, GError **error)
{
  if (reply->a >= self->n_buffers || reply->b >= self->n_cpus
      || reply->bytes.length % self->page_sizes[reply->a] != 0)
    return thr_channel_fail_as_garbled (error);
  return check_writing (
      self, thr_dat_writer_add_pages (self->writer, reply->a, reply->b, reply->bytes, error), error);
}

gboolean
thr_recording_file_add (ThrRecordingFile *self, const ThrReply *reply, GError **error)
{
  static gboolean (*const handlers[THR_N_REPLY_KINDS]) (ThrRecordingFile *, const ThrReply *, GError **) = {
    [THR_REPLY_MACHINE] = add_machine, [THR_REPLY_BUFFER] = add_buffer, [THR_REPLY_SECTION] = add_section,
    [THR_REPLY_OPTION] = add_option,   [THR_REPLY_PAGES] = add_pages,
  };

  if (handlers[reply->kind] == NULL || (self->writer == NULL && reply->kind != THR_REPLY_MACHINE))
    return thr_channel_fail_as_garbled (error);
  return handlers[reply->kind](self, reply, error);
}

guint64
thr_recording_file_get_size (const ThrRecordingFile *self)
{
  return self->writer != NULL ? thr_dat_writer_get_size (self->writer) : 0;
}

gboolean
thr_recording_file_save (ThrRecordingFile *self, GError **error)
{
  if (self->writer == NULL)
    return thr_channel_fail_as_garbled (error);
  return check_writing (self, thr_dat_writer_finish (self->writer, NULL, error), error)
         && thr_output_file_commit (self->output, error);
}
