/* A trace's warnings and notices, as a banner shows them. */

#pragma once

#include "core/model/trace.h"

/* A new array of @messages, in which those that start with the path of one of @trace's
 * files start with its short name instead. Any thread may call this. */
GPtrArray *thr_trace_shorten_messages (const ThrTrace *trace, const GPtrArray *messages);
