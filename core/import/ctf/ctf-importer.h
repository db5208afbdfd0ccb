/* CTF, as LTTng records it. A trace is a folder, so it needs its own way in. */

#pragma once

#include "core/base/input.h"

/* Whether @path is a folder, or the `metadata` file that stands for a trace's. */
gboolean thr_ctf_is_at (const char *path);

/* Reads all traces in that folder, into an input for thr_ctf_importer. */
ThrInput *thr_ctf_open (const char *path, GCancellable *cancellable, GError **error);
