/* One frame of a sample, hex symbol["+0x" hex] ["(" object ")"], and its place among the
 * other columns that perf can print. */

#pragma once

#include "core/base/text.h"

/* perf pads addresses, weights and data sources to this width. */
#define THR_PERF_NUMBER_WIDTH 16

typedef struct
{
  guint64 address;
  ThrText symbol; /* without its offset; empty if only the object or the address is known */
  ThrText object; /* empty if it is not known */
  gboolean has_object;
} ThrPerfFrame;

/* Whether @text begins as a frame does. Much quicker than parsing it. */
gboolean thr_perf_is_frame (ThrText text);

/* Whether @text begins with a space or a tab and then a number of the full width. */
gboolean thr_perf_is_padded_frame (ThrText text);

gboolean thr_perf_frame_parse (ThrPerfFrame *self, ThrText text);
gboolean thr_perf_frame_is_in_kernel (const ThrPerfFrame *self);

/* Its symbol, else "[object]" or its address, for which @scratch is used. */
ThrText thr_perf_frame_get_name (const ThrPerfFrame *self, GString *scratch);

/* A JVM names inlined code "caller->callee". If the symbol is such a chain, this removes its
 * last callee and returns that. Otherwise it returns an empty text. */
ThrText thr_perf_frame_take_inlined (ThrPerfFrame *self);

/* The frame among the @columns that follow the header of a sample with no call graph, or an
 * empty text. Unless @needs_padding, a first column of any width can be its address. */
ThrText thr_perf_find_frame (ThrText columns, gboolean needs_padding);

/* Removes the frame that follows a tracepoint's @text, and returns it, or an empty text. */
ThrText thr_perf_take_last_frame (ThrText *text);

/* Whether @line begins with a column that perf prints after a sample's frames. */
gboolean thr_perf_begins_with_later_column (ThrText line);

/* Whether @text holds an entry of a branch stack, "from/to/P/-/-/0". */
gboolean thr_perf_has_branches (ThrText text);

/* Removes the last word of @rest and the spaces before it, and returns the word. */
ThrText thr_perf_take_last_word (ThrText *rest);
