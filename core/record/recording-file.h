/* Makes a trace.dat of the service's replies, which it does not trust. */

#pragma once

#include "core/record/channel.h"
#include "core/record/user.h"

typedef struct _ThrRecordingFile ThrRecordingFile;

/* @path is as for thr_output_file_open(). A recording holds the kernel's addresses, so only
 * its @owner may read it. That is NULL for ourselves. */
ThrRecordingFile *thr_recording_file_open (const char *path, const ThrUser *owner, GError **error);

/* Unless it was saved, an older file is left as it was. */
void thr_recording_file_free (ThrRecordingFile *self);

/* For a reply of machine, buffer, section, option or pages. After a failure, what came before can still be
 * saved. */
gboolean thr_recording_file_add (ThrRecordingFile *self, const ThrReply *reply, GError **error);

guint64 thr_recording_file_get_size (const ThrRecordingFile *self);

gboolean thr_recording_file_save (ThrRecordingFile *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrRecordingFile, thr_recording_file_free)
