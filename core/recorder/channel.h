/* The conversation between a recorder, which acts for the user, and the service, which works
 * tracefs. It needs only a stream of bytes each way, so it can run through pkexec or ssh.
 *
 * A request is a line:
 *
 *   hello             forgets what was set; answered by hello
 *   list              answered by events, tracers, clocks and done
 *   set NAME [VALUE]  one option of a recipe; a fault is the answer to the next start
 *   start             answered by a recording, which ends with done
 *   stop              ends the recording, as does the end of the requests
 *
 * A reply is a line "KIND A B SIZE", and then SIZE bytes. Any answer may end early, with
 * error in place of done. Both come only once tracefs is as it was. */

#pragma once

#include "core/base/text.h"

#include <gio/gio.h>

#define THR_PROTOCOL_VERSION 1

typedef enum
{
  THR_REPLY_HELLO,   /* A is the version */
  THR_REPLY_EVENTS,  /* lines of "system:event" */
  THR_REPLY_TRACERS, /* likewise, of names */
  THR_REPLY_CLOCKS,
  THR_REPLY_MACHINE, /* A is the page size, B the CPU count; a byte each for big-endian and sizeof (long) */
  THR_REPLY_BUFFER,  /* A is its page size; its name and clock, each with a NUL */
  THR_REPLY_SECTION, /* of a trace.dat, with the id A; it replaces an earlier one */
  THR_REPLY_OPTION,  /* likewise, but it adds */
  THR_REPLY_STARTED,
  THR_REPLY_PAGES,  /* of buffer A, counting from 0, and CPU B */
  THR_REPLY_STATUS, /* A events have been lost, and B bytes are held back in the kernel */
  THR_REPLY_STOPPED,
  THR_REPLY_WARNING,
  THR_REPLY_ERROR, /* A is a ThrReplyFault */
  THR_REPLY_DONE,
  THR_N_REPLY_KINDS
} ThrReplyKind;

typedef enum
{
  THR_REPLY_FAULT_OTHER,
  THR_REPLY_FAULT_USAGE,      /* THR_ERROR_USAGE */
  THR_REPLY_FAULT_PERMISSION, /* THR_TRACEFS_REFUSAL */
} ThrReplyFault;

typedef struct
{
  ThrReplyKind kind;
  guint64 a, b;
  ThrText bytes;
} ThrReply;

typedef struct
{
  int input, output; /* not its own */
  GString *received;
  gsize position; /* of what has not been taken yet */
} ThrChannel;

void thr_channel_init (ThrChannel *self, int input, int output);
void thr_channel_clear (ThrChannel *self);

/* All of these block. When the other side has gone, they fail with G_IO_ERROR_BROKEN_PIPE.
 * What is received lasts until the next is, and a cancelled call can be made again. */

gboolean thr_channel_send_requests (ThrChannel *self, const char *lines, GError **error);
gboolean thr_channel_receive_request (ThrChannel *self, char **line, GError **error);

gboolean thr_channel_send_reply (ThrChannel *self, const ThrReply *reply, GError **error);
gboolean thr_channel_send_option (ThrChannel *self, guint id, const char *text, GError **error);
gboolean thr_channel_send_error (ThrChannel *self, const GError *cause, GError **error);

/* A reply of error becomes @error. */
gboolean
thr_channel_receive_reply (ThrChannel *self, ThrReply *reply, GCancellable *cancellable, GError **error);

/* Whether anything, or the end, is there to be received. Waits for up to @timeout_ms. */
gboolean thr_channel_has_input (const ThrChannel *self, int timeout_ms);

/* Sets an error that says that the other side does not keep to the protocol, and returns FALSE. */
gboolean thr_channel_fail_as_garbled (GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrChannel, thr_channel_clear)
