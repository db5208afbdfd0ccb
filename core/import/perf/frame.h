/* One frame of a sample: hex symbol["+0x" hex] ["(" object ")"]. */

#pragma once

#include "core/base/text.h"

typedef struct
{
  guint64 address;
  ThrText symbol; /* without its offset; empty if only the object or the address is known */
  ThrText object; /* empty if it is not known */
  gboolean has_object;
} ThrPerfFrame;

/* Whether @text begins as a frame does. Much quicker than parsing it. */
gboolean thr_perf_is_frame (ThrText text);

gboolean thr_perf_frame_parse (ThrPerfFrame *self, ThrText text);
gboolean thr_perf_frame_is_in_kernel (const ThrPerfFrame *self);

/* Its symbol, else "[object]" or its address, for which @scratch is used. */
ThrText thr_perf_frame_get_name (const ThrPerfFrame *self, GString *scratch);
