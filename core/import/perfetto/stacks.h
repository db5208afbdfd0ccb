/* The call stacks of one machine's perf samples, each kept once. */

#pragma once

#include "core/base/string-pool.h"
#include "core/import/perfetto/packet.h"
#include "core/model/source.h"

/* What one writer's packets have said so far. It follows file order, not time order. */

/* The tables of InternedData that stacks use, by field number. */
typedef enum
{
  THR_PERFETTO_FUNCTION_NAMES = 5,
  THR_PERFETTO_FRAMES = 6,
  THR_PERFETTO_CALLSTACKS = 7,
  THR_PERFETTO_BUILD_IDS = 16,
  THR_PERFETTO_PATH_PARTS = 17,
  THR_PERFETTO_MAPPINGS = 19,
} ThrPerfettoTable;

typedef struct
{
  ThrText message;  /* in a table of strings, only the string */
  guint32 resolved; /* for the reader to cache an id in; starts as THR_STRING_NONE */
} ThrPerfettoInterned;

typedef struct
{
  guint32 id;
  gboolean has_state;    /* it has been cleared, and has lost no packet since */
  guint32 n_drops;       /* how often packets were lost after its first */
  guint32 default_clock; /* 0 if it has none */
  char *timebase;        /* the name of what its perf samples count, or NULL */

  /* From an index to its name's id plus one, or NULL. Clearing the state starts a
   * new table, so a reference keeps the meaning that indexes have now. */
  GHashTable *kernel_symbols;

  gboolean has_begun;
  GHashTable *interned;
} ThrPerfettoSequence;

ThrPerfettoSequence *thr_perfetto_sequence_new (guint32 id);
void thr_perfetto_sequence_free (ThrPerfettoSequence *self);

/* Applies the flags, defaults and interned data of @packet. The names of kernel
 * symbols go in @symbol_names. FALSE if any of it is damaged. */
gboolean thr_perfetto_sequence_update (ThrPerfettoSequence *self,
                                       const ThrPerfettoPacket *packet,
                                       ThrStringPool *symbol_names);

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
