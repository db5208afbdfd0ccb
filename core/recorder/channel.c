/* Frames requests and replies. Neither side trusts what the other sends. */

#include "core/recorder/channel.h"

#include "core/base/error.h"
#include "core/recorder/tracing-files.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#define MAX_LINE_LENGTH 4096
#define MAX_REPLY_SIZE (128u << 20)
#define READ_SIZE ((gsize) 256 << 10)

static const char *const kind_names[THR_N_REPLY_KINDS] = {
  [THR_REPLY_HELLO] = "hello",     [THR_REPLY_EVENTS] = "events",   [THR_REPLY_TRACERS] = "tracers",
  [THR_REPLY_CLOCKS] = "clocks",   [THR_REPLY_MACHINE] = "machine", [THR_REPLY_BUFFER] = "buffer",
  [THR_REPLY_SECTION] = "section", [THR_REPLY_OPTION] = "option",   [THR_REPLY_STARTED] = "started",
  [THR_REPLY_PAGES] = "pages",     [THR_REPLY_STATUS] = "status",   [THR_REPLY_STOPPED] = "stopped",
  [THR_REPLY_WARNING] = "warning", [THR_REPLY_ERROR] = "error",     [THR_REPLY_DONE] = "done",
};

void
thr_channel_init (ThrChannel *self, int input, int output)
{
  *self = (ThrChannel){ input, output, g_string_new (NULL) };
}

void
thr_channel_clear (ThrChannel *self)
{
  if (self->received != NULL)
    g_string_free (g_steal_pointer (&self->received), TRUE);
}

static gboolean
fail_as_gone (GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE,
                       _ ("The connection to the helper was lost"));
  return FALSE;
}

gboolean
thr_channel_fail_as_garbled (GError **error)
{
  return thr_fail (error, THR_ERROR_DAMAGED,
                   _ ("What was received is not thresher-record-helper’s protocol"));
}

static gboolean
send_bytes (ThrChannel *self, ThrText bytes, GError **error)
{
  while (bytes.length > 0)
    {
      /* On a socket, this spares the program a SIGPIPE. */
      gssize count = send (self->output, bytes.data, bytes.length, MSG_NOSIGNAL);

      if (count < 0 && errno == ENOTSOCK)
        count = write (self->output, bytes.data, bytes.length);
      if (count < 0 && errno == EAGAIN)
        poll (&(struct pollfd){ self->output, POLLOUT }, 1, -1);
      else if (count < 0 && errno != EINTR)
        return fail_as_gone (error);
      bytes = thr_text_skip (bytes, MAX (count, 0));
    }
  return TRUE;
}

static ThrText
get_pending (const ThrChannel *self)
{
  return thr_text_skip (thr_text_from_buffer (self->received), self->position);
}

static gboolean
receive_more (ThrChannel *self, GCancellable *cancellable, GError **error)
{
  GPollFD fds[2] = { { self->input, G_IO_IN } };
  gboolean is_cancellable = g_cancellable_make_pollfd (cancellable, &fds[1]);
  gsize length;
  gssize count;

  g_poll (fds, is_cancellable ? 2 : 1, -1);
  if (is_cancellable)
    g_cancellable_release_fd (cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  if (fds[0].revents == 0)
    return TRUE;

  length = g_string_erase (self->received, 0, (gssize) self->position)->len;
  self->position = 0;
  count = read (self->input, thr_string_extend (self->received, READ_SIZE), READ_SIZE);
  g_string_truncate (self->received, length + MAX (count, 0));
  return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN)) || fail_as_gone (error);
}

/* Waits for a whole line, but does not take it. */
static gboolean
peek_line (ThrChannel *self, ThrText *line, GCancellable *cancellable, GError **error)
{
  do
    {
      ThrText pending = get_pending (self);
      const char *end = memchr (pending.data, '\n', MIN (pending.length, MAX_LINE_LENGTH));

      if (end != NULL)
        {
          *line = (ThrText){ pending.data, end - pending.data };
          return memchr (line->data, '\0', line->length) == NULL || thr_channel_fail_as_garbled (error);
        }
      if (pending.length >= MAX_LINE_LENGTH)
        return thr_channel_fail_as_garbled (error);
    }
  while (receive_more (self, cancellable, error));

  return FALSE;
}

gboolean
thr_channel_has_input (const ThrChannel *self, int timeout_ms)
{
  return get_pending (self).length > 0 || poll (&(struct pollfd){ self->input, POLLIN }, 1, timeout_ms) > 0;
}

gboolean
thr_channel_send_requests (ThrChannel *self, const char *lines, GError **error)
{
  return send_bytes (self, thr_text_from_string (lines), error);
}

gboolean
thr_channel_receive_request (ThrChannel *self, char **line, GError **error)
{
  ThrText text = { 0 };

  if (!peek_line (self, &text, NULL, error))
    return FALSE;

  *line = self->received->str + self->position;
  (*line)[text.length] = '\0';
  self->position += text.length + 1;
  return TRUE;
}

gboolean
thr_channel_send_reply (ThrChannel *self, const ThrReply *reply, GError **error)
{
  char line[128];

  g_snprintf (line, sizeof line, "%s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %zu\n",
              kind_names[reply->kind], reply->a, reply->b, reply->bytes.length);
  return send_bytes (self, thr_text_from_string (line), error) && send_bytes (self, reply->bytes, error);
}

gboolean
thr_channel_send_option (ThrChannel *self, guint id, const char *text, GError **error)
{
  return thr_channel_send_reply (self, &(ThrReply){ THR_REPLY_OPTION, id, 0, { text, strlen (text) + 1 } },
                                 error);
}

gboolean
thr_channel_send_error (ThrChannel *self, const GError *cause, GError **error)
{
  ThrReply reply = { THR_REPLY_ERROR, THR_REPLY_FAULT_OTHER, 0, thr_text_from_string (cause->message) };

  if (g_error_matches (cause, THR_ERROR, THR_ERROR_USAGE))
    reply.a = THR_REPLY_FAULT_USAGE;
  else if (g_error_matches (cause, THR_TRACEFS_REFUSAL, 0))
    reply.a = THR_REPLY_FAULT_PERMISSION;
  return thr_channel_send_reply (self, &reply, error);
}

static gboolean
take_error (const ThrReply *reply, GError **error)
{
  g_autofree char *message =
      thr_text_to_printable ((ThrText){ reply->bytes.data, MIN (reply->bytes.length, MAX_LINE_LENGTH) });

  if (reply->a == THR_REPLY_FAULT_USAGE)
    g_set_error_literal (error, THR_ERROR, THR_ERROR_USAGE, message);
  else if (reply->a == THR_REPLY_FAULT_PERMISSION)
    g_set_error_literal (error, THR_TRACEFS_REFUSAL, 0, message);
  else
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, message);
  return FALSE;
}

static gboolean
parse_reply_line (ThrText line, ThrReply *reply, guint64 *size)
{
  ThrText name = thr_text_split (&line, ' ');

  for (reply->kind = 0; reply->kind < THR_N_REPLY_KINDS; reply->kind++)
    if (thr_text_equal (name, thr_text_from_string (kind_names[reply->kind])))
      return thr_text_to_unsigned (thr_text_split (&line, ' '), &reply->a)
             && thr_text_to_unsigned (thr_text_split (&line, ' '), &reply->b)
             && thr_text_to_unsigned (line, size) && *size <= MAX_REPLY_SIZE;
  return FALSE;
}

gboolean
thr_channel_receive_reply (ThrChannel *self, ThrReply *reply, GCancellable *cancellable, GError **error)
{
  ThrText line = { 0 };
  guint64 size;

  if (g_cancellable_set_error_if_cancelled (cancellable, error)
      || !peek_line (self, &line, cancellable, error))
    return FALSE;
  if (!parse_reply_line (line, reply, &size))
    return thr_channel_fail_as_garbled (error);

  while (get_pending (self).length < line.length + 1 + size)
    if (!receive_more (self, cancellable, error))
      return FALSE;

  reply->bytes = (ThrText){ get_pending (self).data + line.length + 1, size };
  self->position += line.length + 1 + size;
  return reply->kind != THR_REPLY_ERROR || take_error (reply, error);
}
