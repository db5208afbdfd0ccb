/* Decodes the bundles of one CPU into lists of events, and stores their payloads. */

#pragma once

#include "core/import/perfetto/bundle.h"
#include "core/import/perfetto/packet.h"
#include "core/import/perfetto/schema.h"
#include "core/import/perfetto/source.h"

typedef struct
{
  ThrTime time;
  guint64 locator;
  const ThrEventType *type;
  gint32 pid;
} ThrPerfettoEvent;

/* A bundle has three lists, each in time order. At equal times they are taken in this
 * order, since a task logs its events before it leaves the CPU. */
typedef enum
{
  THR_PERFETTO_FULL_EVENTS,
  THR_PERFETTO_COMPACT_WAKINGS,  /* they lack the pid */
  THR_PERFETTO_COMPACT_SWITCHES, /* they lack the pid and the previous task */
  THR_PERFETTO_N_LISTS
} ThrPerfettoListKind;

typedef struct
{
  ThrPerfettoEvent *events; /* free with g_free() */
  gsize length;
} ThrPerfettoList;

typedef struct
{
  ThrPerfettoSchemas *schemas;
  ThrPerfettoStore *store;
  ThrPerfettoDamage damage;

  GString *signature, *translated, *resolved; /* scratch space */
  ThrStringPool *signatures;                  /* of old generic events, to spare `schemas` its lock */
  GPtrArray *by_signature;
} ThrPerfettoDecoder;

void
thr_perfetto_decoder_init (ThrPerfettoDecoder *self, ThrPerfettoSchemas *schemas, ThrPerfettoStore *store);
void thr_perfetto_decoder_clear (ThrPerfettoDecoder *self);

/* @bytes are @bundle's. Events that are damaged are counted and left out. The caller frees
 * @lists, which start zeroed, even after a failure. */
gboolean thr_perfetto_decoder_run (ThrPerfettoDecoder *self,
                                   const ThrPerfettoBundle *bundle,
                                   ThrText bytes,
                                   ThrPerfettoList lists[THR_PERFETTO_N_LISTS],
                                   GError **error);
