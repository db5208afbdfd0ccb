/* Describes the stream writers in the trace's tables. */

#pragma once

#include "core/import/assemble/assembly.h"

/* Before merging: numbers the streams, and lists the CPUs and buffers. */
void thr_stream_table_create (ThrAssembly *assembly);

/* After merging, once the trace's time range is known: adds counts and gaps, and warns about losses. */
void thr_stream_table_complete (ThrAssembly *assembly);
