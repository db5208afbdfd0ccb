/* Reads whole pages from each CPU's trace_pipe_raw. */

#include "core/record/drain.h"

#include "core/base/reader.h"
#include "core/model/dat.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#define TURN_SIZE ((gsize) 256 << 10)
#define COMMIT_OFFSET 8
#define MARKER_BUFFER_NAME "markers"
#define SPARE_FILES 64

/* Kernels before 6.1 wake a reader for every event, its own included. */
#define LEAST_SLEEP_MS 2

typedef struct
{
  const ThrTracefs *buffer;
  guint buffer_index;
  guint number;
  gsize page_size;
  int fd;
  gboolean is_offline;
} Cpu;

struct _ThrDrain
{
  const ThrCapture *capture;
  const ThrRecipe *recipe;
  ThrChannel *channel;
  GArray *cpus;
  gsize commit_size;
  GString *pages;
  gboolean is_behind; /* the last turn left pages waiting */
};

static void
clear_cpu (gpointer data)
{
  close (((Cpu *) data)->fd);
}

static gboolean
fail_to_read (guint cpu, int number, GError **error)
{
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("Cannot read the events of CPU %u: %s"), cpu,
               g_strerror (number));
  return FALSE;
}

static gsize
get_page_size (const ThrTracefs *buffer)
{
  g_autofree char *text = thr_tracefs_get (buffer, "buffer_subbuf_size_kb");
  guint64 size;

  return thr_text_to_unsigned (thr_text_from_string (text), &size) ? size * 1024 : (gsize) getpagesize ();
}

static gboolean
add_buffer (ThrDrain *self, const ThrTracefs *buffer, guint index, const char *name, GError **error)
{
  g_autoptr (GString) names = g_string_append_c (g_string_new (name), '\0');
  Cpu cpu = { buffer, index, 0, get_page_size (buffer) };

  for (; cpu.number < self->capture->n_cpus; cpu.number++)
    {
      g_autofree char *file = g_strdup_printf ("per_cpu/cpu%u/trace_pipe_raw", cpu.number);

      if (!thr_recipe_has_cpu (self->recipe, cpu.number) || !thr_tracefs_has (buffer, file))
        continue;

      cpu.fd = thr_tracefs_open (buffer, file);
      if (cpu.fd < 0)
        return fail_to_read (cpu.number, errno, error);
      g_array_append_val (self->cpus, cpu);
    }

  g_string_append_c (g_string_append (names, self->recipe->clock), '\0');
  return thr_channel_send_reply (
      self->channel, &(ThrReply){ THR_REPLY_BUFFER, cpu.page_size, 0, thr_text_from_buffer (names) }, error);
}

/* The usual limit is too low for the largest machines. */
static void
allow_open_files (rlim_t count)
{
  struct rlimit limit;

  if (getrlimit (RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < count)
    setrlimit (RLIMIT_NOFILE, &(struct rlimit){ MIN (count, limit.rlim_max), limit.rlim_max });
}

ThrDrain *
thr_drain_new (const ThrCapture *capture, const ThrRecipe *recipe, ThrChannel *channel, GError **error)
{
  g_autofree char *page_header = thr_tracefs_read (capture->buffer, "events/header_page");
  g_autoptr (ThrDrain) self = g_new (ThrDrain, 1);

  *self = (ThrDrain){
    .capture = capture,
    .recipe = recipe,
    .channel = channel,
    .cpus = g_array_new (FALSE, FALSE, sizeof (Cpu)),
    .commit_size = strstr (page_header, "commit;\toffset:8;\tsize:4;") != NULL ? 4 : 8,
    .pages = g_string_new (NULL),
  };
  g_array_set_clear_func (self->cpus, clear_cpu);
  allow_open_files (2 * capture->n_cpus + SPARE_FILES);

  /* In the file ours is the top level, which is the buffer that every viewer shows. */
  if (!add_buffer (self, capture->buffer, 0, "", error)
      || (capture->markers != NULL && !add_buffer (self, capture->markers, 1, MARKER_BUFFER_NAME, error)))
    return NULL;
  return g_steal_pointer (&self);
}

void
thr_drain_free (ThrDrain *self)
{
  g_array_unref (self->cpus);
  g_string_free (self->pages, TRUE);
  g_free (self);
}

void
thr_drain_wait (ThrDrain *self, int timeout_ms)
{
  g_autofree struct pollfd *fds = NULL;
  guint n_fds = 0;

  if (self->is_behind || thr_channel_has_input (self->channel, MIN (timeout_ms, LEAST_SLEEP_MS)))
    return;

  fds = g_new (struct pollfd, self->cpus->len + 1);
  fds[n_fds++] = (struct pollfd){ self->channel->input, POLLIN };
  for (guint i = 0; i < self->cpus->len && !self->recipe->is_flight_recorder; i++)
    if (!g_array_index (self->cpus, Cpu, i).is_offline)
      fds[n_fds++] = (struct pollfd){ g_array_index (self->cpus, Cpu, i).fd, POLLIN };
  poll (fds, n_fds, MAX (timeout_ms - LEAST_SLEEP_MS, 0));
}

static gboolean
is_mostly_empty (const ThrDrain *self, const Cpu *cpu, const char *page)
{
  guint32 commit =
      thr_load_integer (page + COMMIT_OFFSET, self->commit_size, FALSE, G_BYTE_ORDER == G_BIG_ENDIAN);

  return (commit & ~(THR_DAT_COMMIT_LOST | THR_DAT_COMMIT_LOST_COUNTED)) < cpu->page_size / 2;
}

/* While tracing is on, reading may itself cause events. So a turn ends at a page that is still being filled.
 */
static gboolean
read_pages (ThrDrain *self, Cpu *cpu, gboolean is_tracing, GError **error)
{
  g_string_truncate (self->pages, 0);
  while (self->pages->len < TURN_SIZE)
    {
      char *page = thr_string_extend (self->pages, cpu->page_size);
      gssize count = read (cpu->fd, page, cpu->page_size);

      cpu->is_offline = count < 0 && errno == ENODEV;
      if (count <= 0)
        {
          g_string_truncate (self->pages, self->pages->len - cpu->page_size);
          if (count < 0 && errno == EINTR)
            continue;
          return count == 0 || errno == EAGAIN || cpu->is_offline || fail_to_read (cpu->number, errno, error);
        }

      memset (page + count, 0, cpu->page_size - count);
      if (is_tracing && is_mostly_empty (self, cpu, page))
        return TRUE;
    }

  self->is_behind = TRUE;
  return TRUE;
}

static gboolean
take_turn (ThrDrain *self, gboolean is_tracing, GError **error)
{
  self->is_behind = FALSE;
  for (guint i = 0; i < self->cpus->len; i++)
    {
      Cpu *cpu = &g_array_index (self->cpus, Cpu, i);
      ThrReply reply = { THR_REPLY_PAGES, cpu->buffer_index, cpu->number };

      if (!read_pages (self, cpu, is_tracing, error))
        return FALSE;

      reply.bytes = thr_text_from_buffer (self->pages);
      if (reply.bytes.length > 0 && !thr_channel_send_reply (self->channel, &reply, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
thr_drain_take_turn (ThrDrain *self, GError **error)
{
  return self->recipe->is_flight_recorder || take_turn (self, TRUE, error);
}

gboolean
thr_drain_finish (ThrDrain *self, GError **error)
{
  do
    if (!take_turn (self, FALSE, error))
      return FALSE;
  while (self->is_behind);

  return TRUE;
}

void
thr_drain_drop_markers (ThrDrain *self)
{
  while (self->cpus->len > 0 && g_array_index (self->cpus, Cpu, self->cpus->len - 1).buffer_index > 0)
    g_array_remove_index (self->cpus, self->cpus->len - 1);
}

gboolean
thr_drain_send_status (ThrDrain *self, GError **error)
{
  ThrReply reply = { THR_REPLY_STATUS };

  for (guint i = 0; i < self->cpus->len; i++)
    {
      const Cpu *cpu = &g_array_index (self->cpus, Cpu, i);
      g_autofree char *statistics = thr_tracefs_read_statistics (cpu->buffer, cpu->number);

      if (statistics == NULL)
        continue;

      reply.a += thr_tracefs_find_count (statistics, "overrun")
                 + thr_tracefs_find_count (statistics, "commit overrun")
                 + thr_tracefs_find_count (statistics, "dropped events");
      if (self->recipe->is_flight_recorder)
        reply.b += thr_tracefs_find_count (statistics, "bytes");
    }
  return thr_channel_send_reply (self->channel, &reply, error);
}

/* As in trace-cmd's files, a heading comes before those of each buffer but the top level. */
gboolean
thr_drain_send_statistics (ThrDrain *self, GError **error)
{
  guint buffer_index = 0;

  for (guint i = 0; i < self->cpus->len; i++)
    {
      const Cpu *cpu = &g_array_index (self->cpus, Cpu, i);
      g_autofree char *statistics = thr_tracefs_read_statistics (cpu->buffer, cpu->number);
      g_autofree char *text =
          g_strdup_printf ("CPU: %u\n%s", cpu->number, statistics != NULL ? statistics : "");

      if (cpu->buffer_index != buffer_index
          && !thr_channel_send_option (self->channel, THR_DAT_ID_CPU_STATISTICS,
                                       "\nBuffer: " MARKER_BUFFER_NAME "\n\n", error))
        return FALSE;
      buffer_index = cpu->buffer_index;
      if (!thr_channel_send_option (self->channel, THR_DAT_ID_CPU_STATISTICS, text, error))
        return FALSE;
    }
  return TRUE;
}
