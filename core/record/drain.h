/* Empties the ring buffers of a capture, CPU by CPU, into replies. */

#pragma once

#include "core/record/capture.h"
#include "core/record/channel.h"

typedef struct _ThrDrain ThrDrain;

/* Opens the CPUs of each buffer, and announces the buffers on @channel. All three must outlive it. */
ThrDrain *
thr_drain_new (const ThrCapture *capture, const ThrRecipe *recipe, ThrChannel *channel, GError **error);
void thr_drain_free (ThrDrain *self);

/* Waits until a buffer needs emptying, the channel has input, or the time is up. */
void thr_drain_wait (ThrDrain *self, int timeout_ms);

/* Sends some pages of each CPU, so that none has to wait long for its turn. */
gboolean thr_drain_take_turn (ThrDrain *self, GError **error);

/* Sends all that is left, once tracing is off. */
gboolean thr_drain_finish (ThrDrain *self, GError **error);

/* Lets go of the buffer of markers, if it reads one. Call it as soon as the capture has. */
void thr_drain_drop_markers (ThrDrain *self);

gboolean thr_drain_send_status (ThrDrain *self, GError **error);

/* Sends the kernel's counts for each CPU, as options of the file. */
gboolean thr_drain_send_statistics (ThrDrain *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrDrain, thr_drain_free)
