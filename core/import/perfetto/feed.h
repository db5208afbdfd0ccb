/* Produces the events of one CPU in time order, from the bundles of all ftrace sources,
 * and restores what compact scheduling leaves out. */

#pragma once

#include "core/import/perfetto/decoder.h"

typedef struct _ThrPerfettoFeed ThrPerfettoFeed;

/* What the feeds of one machine share. */
typedef struct
{
  ThrBuilder *builder;
  ThrInput *input;
  ThrPerfettoSchemas *schemas;
  ThrTime recording_start;  /* older events were left in the kernel's buffer; 0 if unknown */
  double progress_per_byte; /* of a bundle */
} ThrPerfettoFeedContext;

/* @bundles are ThrPerfettoBundle, ordered by `start`. The feed clears each once it is
 * decoded. All arguments must outlive it. */
ThrPerfettoFeed *thr_perfetto_feed_new (const ThrPerfettoFeedContext *context,
                                        GArray *bundles,
                                        ThrPerfettoStore *store,
                                        gboolean ends_with_gap);
void thr_perfetto_feed_free (ThrPerfettoFeed *self);

/* A ThrProducerFunc, for which @data is a feed. */
ThrProducerStatus thr_perfetto_feed_produce (ThrStreamWriter *stream, gpointer data, GError **error);

ThrPerfettoDamage thr_perfetto_feed_get_damage (const ThrPerfettoFeed *self);
