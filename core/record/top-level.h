/* Borrows the top-level buffer, which is everyone's, for what an instance cannot do. */

#pragma once

#include "core/record/tracing-files.h"

/* Puts right what a killed recorder left there, unless someone has used it since. */
void thr_top_level_recover (void);

/* Returns the top level, locked, if nobody is using it. Otherwise the error is
 * G_IO_ERROR_BUSY, and its message is the reason, as part of a sentence. @for_tracer also
 * demands that nothing there would narrow what a tracer or events record. */
ThrTracefs *thr_top_level_borrow (gboolean for_tracer, GError **error);

/* Gives the top-level buffer the size that the kernel would give it on first use. Older
 * kernels never do so once any instance has been resized, and leave it tiny. */
void thr_top_level_expand (const ThrTracefs *top_level);
