/* The arguments of a track event: its debug annotations, and the other fields that tell people something. */

#pragma once

#include "core/import/app/app-builder.h"
#include "core/import/perfetto/sequence.h"

typedef struct
{
  ThrAppBuilder *app;
  const ThrPerfettoSequence *sequence;
  GString *scratch, *json;
} ThrPerfettoAnnotator;

/* The store's id for a string that the sequence has interned; THR_APP_NONE if it has not. */
guint32 thr_perfetto_annotator_intern (const ThrPerfettoAnnotator *self, ThrPerfettoTable table, guint64 iid);

/* A bit for each field of a TrackEvent that gives arguments. */
extern const guint64 thr_perfetto_argument_fields;

/* Puts those of one such field in the builder's `items`. */
void
thr_perfetto_annotator_put (const ThrPerfettoAnnotator *self, guint32 number, guint64 value, ThrText bytes);

/* The text of an annotation; empty if it is of another kind. */
ThrText thr_perfetto_annotator_get_text (const ThrPerfettoAnnotator *self, ThrText annotation);
