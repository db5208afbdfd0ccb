/* The source that a trace keeps of one machine of a Perfetto file. */

#pragma once

#include "core/import/perfetto/stacks.h"
#include "core/import/perfetto/store.h"

/* The record of a perf sample. */
typedef struct
{
  guint64 timebase_count;
  guint32 stack; /* in the source's `stacks` */
  guint32 cpu_mode;
  guint32 unwind_error;
} ThrPerfettoSample;

typedef struct
{
  ThrSource parent;
  ThrStringPool *symbol_names; /* of the kernel */
  GPtrArray *stores;           /* ThrPerfettoStore for each ftrace stream; these are added first */
  GArray *samples;             /* ThrPerfettoSample by locator */
  ThrPerfettoStacks *stacks;
} ThrPerfettoSource;

ThrPerfettoSource *thr_perfetto_source_new (void);
