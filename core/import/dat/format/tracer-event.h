/* The events that the kernel's tracers write themselves: prints, function calls and
 * stacks. The kernel does not show these through their print formats, and nor do we. */

#pragma once

#include "core/import/dat/format/kernel.h"

#define THR_TRACER_MAX_FIELDS 5

typedef struct _ThrTracerEventClass ThrTracerEventClass;

typedef struct
{
  const ThrTracerEventClass *class; /* NULL for an ordinary event */
  const ThrField *fields[THR_TRACER_MAX_FIELDS];
} ThrTracerEvent;

/* Returns whether @type is such an event. The other functions may be called either way. */
gboolean thr_tracer_event_init (ThrTracerEvent *self, const ThrEventType *type);

/* Returns FALSE if there is no text for @record; some may have been appended by then. */
gboolean thr_tracer_event_append (const ThrTracerEvent *self,
                                  ThrKernel *kernel,
                                  const ThrRecord *record,
                                  GString *string);

gboolean thr_tracer_event_is_marker (const ThrTracerEvent *self, ThrKernel *kernel, const ThrRecord *record);

void thr_tracer_event_foreach_frame (const ThrTracerEvent *self,
                                     ThrKernel *kernel,
                                     const ThrRecord *record,
                                     ThrFrameFunc func,
                                     gpointer data);
