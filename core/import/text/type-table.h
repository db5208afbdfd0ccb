/* Text declares no event types: they and their fields are learnt from the events. */

#pragma once

#include "core/import/builder.h"
#include "core/import/text/line.h"

typedef struct _ThrTextTypeTable ThrTextTypeTable;

ThrTextTypeTable *thr_text_type_table_new (ThrBuilder *builder);
void thr_text_type_table_free (ThrTextTypeTable *self);

/* The type of @event, made or given more fields if need be. */
const ThrEventType *
thr_text_type_table_learn (ThrTextTypeTable *self, const ThrTextLine *event, GError **error);

/* Whether each field of @event is known to be at the index that @type gives it. A field's
 * `size` is the length of its name, for the other events. */
static inline gboolean
thr_text_type_has_shape (const ThrEventType *type, const ThrTextLine *event)
{
  return event->shape != NULL && event->shape == type->importer_data;
}

/* Warns of any limit that was passed. */
void thr_text_type_table_report (const ThrTextTypeTable *self);
