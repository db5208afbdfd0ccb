/* A handler for each request, and the loop of a recording. */

#include "core/recorder/service.h"

#include "core/base/error.h"
#include "core/base/reader.h"
#include "core/model/dat.h"
#include "core/recorder/capture.h"
#include "core/recorder/channel.h"
#include "core/recorder/metadata.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

/* Empties the ring buffers of a capture, CPU by CPU, into replies. */

typedef struct _ThrDrain ThrDrain;

static void drain_free (ThrDrain *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrDrain, drain_free)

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

/* Opens the CPUs of each buffer, and announces the buffers on @channel. All three must outlive it. */
static ThrDrain *
drain_new (const ThrCapture *capture, const ThrRecipe *recipe, ThrChannel *channel, GError **error)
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

static void
drain_free (ThrDrain *self)
{
  g_array_unref (self->cpus);
  g_string_free (self->pages, TRUE);
  g_free (self);
}

/* Waits until a buffer needs emptying, the channel has input, or the time is up. */
static void
drain_wait (ThrDrain *self, int timeout_ms)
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

/* Sends some pages of each CPU, so that none has to wait long for its turn. */
static gboolean
drain_take_turn (ThrDrain *self, GError **error)
{
  return self->recipe->is_flight_recorder || take_turn (self, TRUE, error);
}

/* Sends all that is left, once tracing is off. */
static gboolean
drain_finish (ThrDrain *self, GError **error)
{
  do
    if (!take_turn (self, FALSE, error))
      return FALSE;
  while (self->is_behind);

  return TRUE;
}

/* Lets go of the buffer of markers, if it reads one. Call it as soon as the capture has. */
static void
drain_drop_markers (ThrDrain *self)
{
  while (self->cpus->len > 0 && g_array_index (self->cpus, Cpu, self->cpus->len - 1).buffer_index > 0)
    g_array_remove_index (self->cpus, self->cpus->len - 1);
}

static gboolean
drain_send_status (ThrDrain *self, GError **error)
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

/* Sends the kernel's counts for each CPU, as options of the file.
 * As in trace-cmd's files, a heading comes before those of each buffer but the top level. */
static gboolean
drain_send_statistics (ThrDrain *self, GError **error)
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

#define STATUS_INTERVAL_US (G_USEC_PER_SEC / 4)

typedef struct
{
  ThrChannel channel;
  ThrRecipe *recipe;
  GError *fault; /* the first in the recipe */
} Service;

static gboolean
send_text (Service *self, ThrReplyKind kind, const char *text, GError **error)
{
  return thr_channel_send_reply (&self->channel, &(ThrReply){ kind, 0, 0, thr_text_from_string (text) },
                                 error);
}

static void
forget_recipe (Service *self)
{
  g_clear_error (&self->fault);
  g_clear_pointer (&self->recipe, thr_recipe_free);
  self->recipe = thr_recipe_new ();
}

static gboolean
handle_hello (Service *self, char *argument, GError **error)
{
  forget_recipe (self);
  return thr_channel_send_reply (&self->channel, &(ThrReply){ THR_REPLY_HELLO, THR_PROTOCOL_VERSION }, error);
}

/* Takes @names. */
static gboolean
send_names (Service *self, ThrReplyKind kind, GStrv names, GError **error)
{
  g_autofree char *lines = g_strjoinv ("\n", names);

  g_strfreev (names);
  return send_text (self, kind, lines, error);
}

static gboolean
handle_list (Service *self, char *argument, GError **error)
{
  g_autoptr (ThrTracefs) top_level = thr_tracefs_open_top_level (error);

  return top_level != NULL && send_names (self, THR_REPLY_EVENTS, thr_capture_list_events (top_level), error)
         && send_names (self, THR_REPLY_TRACERS, thr_tracefs_list (top_level, "available_tracers"), error)
         && send_names (self, THR_REPLY_CLOCKS, thr_tracefs_list (top_level, "trace_clock"), error)
         && send_text (self, THR_REPLY_DONE, "", error);
}

/* Ends @line at its first space, and returns what follows that. */
static char *
split_word (char *line)
{
  char *rest = line + strcspn (line, " ");

  if (*rest != '\0')
    *rest++ = '\0';
  return rest;
}

static gboolean
handle_set (Service *self, char *name, GError **error)
{
  const char *value = split_word (name);
  const ThrRecipeOption *option = thr_recipe_option_find (name);

  if (self->fault == NULL && option != NULL && !option->is_for_kernel)
    g_set_error (&self->fault, THR_ERROR, THR_ERROR_USAGE, _ ("The helper does not take --%s"), option->name);
  if (self->fault == NULL)
    thr_recipe_set (self->recipe, name, value, &self->fault);
  return TRUE;
}

static gboolean
send_warnings (Service *self, const GPtrArray *warnings, GError **error)
{
  for (guint i = 0; i < warnings->len; i++)
    if (!send_text (self, THR_REPLY_WARNING, g_ptr_array_index (warnings, i), error))
      return FALSE;
  return TRUE;
}

static gboolean
watch_top_level (Service *self, ThrCapture *capture, ThrDrain *drain, GError **error)
{
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);

  thr_capture_watch (capture, warnings);
  if (capture->markers == NULL)
    drain_drop_markers (drain);
  return send_warnings (self, warnings, error);
}

/* Any input ends it. That is left for the loop of requests, so not even half a line can keep tracing on. */
static gboolean
drain_until_stopped (Service *self, ThrCapture *capture, ThrDrain *drain, GError **error)
{
  gint64 now = g_get_monotonic_time ();
  gint64 end = self->recipe->duration > 0 ? now + self->recipe->duration / 1000 : G_MAXINT64;
  gint64 next_status = now + STATUS_INTERVAL_US;

  while (now < end && !thr_channel_has_input (&self->channel, 0))
    {
      if (!watch_top_level (self, capture, drain, error) || !drain_take_turn (drain, error))
        return FALSE;

      now = g_get_monotonic_time ();
      if (now >= next_status)
        {
          next_status = now + STATUS_INTERVAL_US;
          if (!drain_send_status (drain, error))
            return FALSE;
        }

      drain_wait (drain, (int) ((MAX (MIN (end, next_status) - now, 0) + 999) / 1000));
      now = g_get_monotonic_time ();
    }
  return watch_top_level (self, capture, drain, error);
}

static gboolean
record (Service *self, GError **error)
{
  /* They are freed in reverse, which closes the buffers before they are removed. */
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (ThrCapture) capture = thr_capture_new (self->recipe, warnings, error);
  g_autoptr (ThrMetadata) metadata =
      capture != NULL ? thr_metadata_send (capture, &self->channel, warnings, error) : NULL;
  g_autoptr (ThrDrain) drain =
      metadata != NULL ? drain_new (capture, self->recipe, &self->channel, error) : NULL;

  if (drain == NULL || !send_warnings (self, warnings, error))
    return FALSE;

  return thr_capture_set_running (capture, TRUE, error) && send_text (self, THR_REPLY_STARTED, "", error)
         && drain_until_stopped (self, capture, drain, error)
         && thr_capture_set_running (capture, FALSE, error) && send_text (self, THR_REPLY_STOPPED, "", error)
         && thr_metadata_update (metadata, error) && drain_finish (drain, error)
         && drain_send_status (drain, error) && drain_send_statistics (drain, error);
}

static gboolean
handle_start (Service *self, char *argument, GError **error)
{
  gboolean is_done = self->fault == NULL && thr_recipe_check (self->recipe, error) && record (self, error)
                     && send_text (self, THR_REPLY_DONE, "", error);

  if (self->fault != NULL)
    g_propagate_error (error, g_steal_pointer (&self->fault));
  forget_recipe (self);
  return is_done;
}

/* The recording ended as soon as this began to arrive. */
static gboolean
handle_stop (Service *self, char *argument, GError **error)
{
  return TRUE;
}

/* Returns FALSE, with @error, if the conversation is over. */
static gboolean
answer_request (Service *self, GError **error)
{
  static const struct
  {
    const char *name;
    gboolean (*handle) (Service *self, char *argument, GError **error);
  } handlers[] = {
    { "hello", handle_hello }, { "list", handle_list }, { "set", handle_set },
    { "start", handle_start }, { "stop", handle_stop },
  };
  g_autoptr (GError) failure = NULL;
  char *line, *argument;

  if (!thr_channel_receive_request (&self->channel, &line, error))
    return FALSE;

  argument = split_word (line);
  for (gsize i = 0; i < G_N_ELEMENTS (handlers); i++)
    if (g_str_equal (line, handlers[i].name))
      return handlers[i].handle (self, argument, &failure)
             || thr_channel_send_error (&self->channel, failure, error);
  return thr_channel_fail_as_garbled (error);
}

gboolean
thr_service_run (int input, int output)
{
  Service self = { .recipe = thr_recipe_new () };
  g_autoptr (GError) error = NULL;
  gboolean has_ended;

  thr_channel_init (&self.channel, input, output);
  while (answer_request (&self, &error))
    continue;

  has_ended = g_error_matches (error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE);
  if (!has_ended)
    thr_channel_send_error (&self.channel, error, NULL);

  thr_channel_clear (&self.channel);
  thr_recipe_free (self.recipe);
  g_clear_error (&self.fault);
  return has_ended;
}
