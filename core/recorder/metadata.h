/* Sends what a trace.dat says about the kernel. It is all sent before tracing starts, so that
 * a recording that breaks off is still a whole file, and reading it leaves no mark in the trace. */

#pragma once

#include "core/recorder/capture.h"
#include "core/recorder/channel.h"

typedef struct _ThrMetadata ThrMetadata;

/* @capture and @channel must outlive it. It adds strings to @warnings, which owns them. */
ThrMetadata *
thr_metadata_send (const ThrCapture *capture, ThrChannel *channel, GPtrArray *warnings, GError **error);
void thr_metadata_free (ThrMetadata *self);

/* Sends again what may have changed while tracing. */
gboolean thr_metadata_update (ThrMetadata *self, GError **error);

/* The text of the option THR_DAT_ID_UNAME for this machine. */
char *thr_metadata_name_system (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrMetadata, thr_metadata_free)
