/* What one writer's packets have said so far. It follows file order, not time order. */

#pragma once

#include "core/base/string-pool.h"
#include "core/import/perfetto/packet.h"

/* The tables of InternedData that are kept, by field number. */
typedef enum
{
  THR_PERFETTO_CATEGORIES = 1,
  THR_PERFETTO_EVENT_NAMES = 2,
  THR_PERFETTO_ANNOTATION_NAMES = 3,
  THR_PERFETTO_SOURCE_LOCATIONS = 4,
  THR_PERFETTO_FUNCTION_NAMES = 5,
  THR_PERFETTO_FRAMES = 6,
  THR_PERFETTO_CALLSTACKS = 7,
  THR_PERFETTO_BUILD_IDS = 16,
  THR_PERFETTO_PATH_PARTS = 17,
  THR_PERFETTO_MAPPINGS = 19,
  THR_PERFETTO_LOG_MESSAGES = 20,
  THR_PERFETTO_ANNOTATION_STRINGS = 29,
  THR_PERFETTO_CORRELATION_IDS = 43,
  THR_PERFETTO_GPU_DESCRIPTORS = 47,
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

  /* For track events. */
  guint32 n_clears, n_changes; /* the second counts new defaults too */
  GBytes *event_defaults;      /* a TrackEventDefaults, or NULL */
  guint64 default_track;
  gpointer writer; /* what their reader keeps here */

  guint64 table_size, largest_table_size; /* about how much memory its interned data takes */

  gboolean has_begun;
  GHashTable *interned;
  struct ThrPerfettoRecent *recent; /* in front of that */
} ThrPerfettoSequence;

ThrPerfettoSequence *thr_perfetto_sequence_new (guint32 id);
void thr_perfetto_sequence_free (ThrPerfettoSequence *self);

/* How much more memory @packet may make its tables take than they ever have. Call it before the update. */
guint64 thr_perfetto_sequence_reserve (ThrPerfettoSequence *self, const ThrPerfettoPacket *packet);

/* Applies the flags, defaults and interned data of @packet. The names of kernel
 * symbols go in @symbol_names. FALSE if any of it is damaged. */
gboolean thr_perfetto_sequence_update (ThrPerfettoSequence *self,
                                       const ThrPerfettoPacket *packet,
                                       ThrStringPool *symbol_names);

/* NULL if there is no such entry. It lasts until the next update. */
ThrPerfettoInterned *
thr_perfetto_sequence_find (const ThrPerfettoSequence *self, ThrPerfettoTable table, guint64 iid);

/* The string of an entry in a table of strings; empty if there is none. */
ThrText
thr_perfetto_sequence_find_text (const ThrPerfettoSequence *self, ThrPerfettoTable table, guint64 iid);
