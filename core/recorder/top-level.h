/* The top level of tracefs, which is everyone's: its buffer, and the settings there that also
 * govern instances.
 *
 * Nothing that someone has traced is erased, and no running tracer is disturbed. Whatever is
 * changed is changed through a claim, which is a ThrTracefs of the top level that only one
 * recorder can hold, and that keeps a journal. Freeing it undoes the changes.
 *
 * An error of G_IO_ERROR_BUSY has the reason as its message, as part of a sentence. */

#pragma once

#include "core/recorder/tracing-files.h"

/* A buffer with this on gets what is written to the top level's trace_marker. */
#define THR_COPY_MARKERS_OPTION "options/copy_trace_marker"

/* What the buffer is borrowed for. */
typedef struct
{
  const char *clock;
  gboolean is_for_tracer; /* and not only for markers, so that nothing there may narrow it */
  guint64 buffer_size;    /* with a tracer, in KiB */
} ThrTopLevelUse;

/* Puts right what killed recorders left there, unless someone has used it since. */
void thr_top_level_recover (void);

/* Gives the top-level buffer the size that the kernel would give it on first use. Older
 * kernels never do so once any instance has been resized, and leave it tiny. */
void thr_top_level_expand (const ThrTracefs *top_level);

/* Claims the buffer, empty, if nobody is using it. Programs write markers unasked, so unread
 * markers alone do not stop that if they can wait in the snapshot buffer meanwhile. */
ThrTracefs *thr_top_level_borrow (const ThrTopLevelUse *use, GError **error);

/* Whether it has a tracer or enabled events. */
gboolean thr_top_level_is_tracing (const ThrTracefs *top_level);

/* A write to trace_marker fails if any buffer that is to get a copy refuses it. If the top
 * level would, this takes it off that list, and returns the claim. Otherwise NULL. */
ThrTracefs *thr_top_level_pass_markers_on (const ThrTracefs *top_level);

/* The file of a setting that narrows or alters function_graph in every buffer, or NULL. */
const char *thr_top_level_find_graph_setting (const ThrTracefs *top_level);

/* Claims and clears all such settings, unless a tracer may depend on them. */
ThrTracefs *thr_top_level_set_graph_settings_aside (const ThrTracefs *top_level, GError **error);

/* Clears those of them that @buffer has. In newer kernels an instance inherits copies of some. */
gboolean thr_top_level_clear_graph_settings (ThrTracefs *buffer, GError **error);
