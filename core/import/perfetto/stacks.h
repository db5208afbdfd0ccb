/* The call stacks of one machine's perf samples, each kept once. */

#pragma once

#include "core/import/perfetto/sequence.h"
#include "core/model/source.h"

typedef struct _ThrPerfettoStacks ThrPerfettoStacks;

ThrPerfettoStacks *thr_perfetto_stacks_new (void);
void thr_perfetto_stacks_free (ThrPerfettoStacks *self);

/* A lasting id for the stack that @sequence now calls @iid. An unknown one is empty. */
guint32 thr_perfetto_stacks_add (ThrPerfettoStacks *self, const ThrPerfettoSequence *sequence, guint64 iid);

/* Takes names from a ModuleSymbols, before or after the stacks. FALSE if it is damaged. */
gboolean thr_perfetto_stacks_add_symbols (ThrPerfettoStacks *self, ThrText module);

/* Names the frames, once all stacks and symbols are added. */
void thr_perfetto_stacks_finish (ThrPerfettoStacks *self);

/* Leaf first. Any thread may call it, after finishing. */
void thr_perfetto_stacks_foreach_frame (const ThrPerfettoStacks *self,
                                        guint32 stack,
                                        ThrFrameFunc func,
                                        gpointer data);
