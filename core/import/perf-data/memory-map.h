/* What each process had mapped where, at any time. Fill it in time order from one thread, and finish it.
 * Any thread may then search it. */

#pragma once

#include "core/import/perf-data/object.h"

/* The kernel's mappings go by this pid. */
#define THR_PERF_KERNEL_PID (-1)

typedef struct
{
  guint64 start, end, offset;
  guint64 time;
  ThrPerfObject *object;

  guint32 order; /* private, like the next */
  guint64 reach;
} ThrPerfMapping;

/* The address space of one process, from a fork or an exec to the next. */
typedef struct _ThrPerfImage ThrPerfImage;

typedef struct _ThrPerfMemoryMap ThrPerfMemoryMap;

ThrPerfMemoryMap *thr_perf_memory_map_new (void);
void thr_perf_memory_map_free (ThrPerfMemoryMap *self);

void thr_perf_memory_map_fork (ThrPerfMemoryMap *self, guint64 time, gint32 pid, gint32 parent);
void thr_perf_memory_map_exec (ThrPerfMemoryMap *self, guint64 time, gint32 pid);
void thr_perf_memory_map_add (ThrPerfMemoryMap *self, gint32 pid, ThrPerfMapping mapping);
void thr_perf_memory_map_finish (ThrPerfMemoryMap *self);

/* Both may give NULL, and the second takes that. */
const ThrPerfImage *thr_perf_memory_map_find (const ThrPerfMemoryMap *self, gint32 pid, guint64 time);
const ThrPerfMapping *thr_perf_image_find (const ThrPerfImage *self, guint64 address, guint64 time);

static inline guint64
thr_perf_mapping_get_offset (const ThrPerfMapping *self, guint64 address)
{
  return self->object->is_generated ? address : address - self->start + self->offset;
}
