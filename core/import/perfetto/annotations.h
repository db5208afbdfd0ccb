/* The arguments of a track event: its debug annotations, and the other fields that tell people something. */

#pragma once

#include "core/import/app/app-builder.h"
#include "core/import/perfetto/sequence.h"

typedef struct
{
  ThrAppBuilder *app;
  const ThrPerfettoSequence *sequence;
  GString *scratch;
} ThrPerfettoAnnotator;

/* The store's id for a string that the sequence has interned; THR_APP_NONE if it has not. */
guint32 thr_perfetto_annotator_intern (const ThrPerfettoAnnotator *self, ThrPerfettoTable table, guint64 iid);

/* Puts what @field of a TrackEvent gives, if anything, in the builder's `items`. */
void thr_perfetto_annotator_put (const ThrPerfettoAnnotator *self, const ThrWireField *field);

/* The text of an annotation; empty if it is of another kind. */
ThrText thr_perfetto_annotator_get_text (const ThrPerfettoAnnotator *self, ThrText annotation);
