/* Text declares no event types: they and their fields are learnt from the events. */

#pragma once

#include "core/import/builder.h"
#include "core/import/lines/fields.h"

typedef struct _ThrTextTypeTable ThrTextTypeTable;

/* Makes the type that events called @name have. @name is NUL-terminated. */
typedef ThrEventType *(*ThrTextTypeFunc) (ThrText name);

ThrTextTypeTable *thr_text_type_table_new (ThrBuilder *builder, ThrTextTypeFunc create_type);
void thr_text_type_table_free (ThrTextTypeTable *self);

/* The type of an event called @name, made or given more fields if need be.
 * For @shape, see thr_text_fields_add_tracepoint(). */
ThrEventType *thr_text_type_table_learn (ThrTextTypeTable *self,
                                         ThrText name,
                                         const ThrTextField *fields,
                                         guint n_fields,
                                         gconstpointer shape,
                                         GError **error);

/* Whether each field of an event of @shape is known to be at the index that @type gives it. */
static inline gboolean
thr_text_type_has_shape (const ThrEventType *type, gconstpointer shape)
{
  return shape != NULL && shape == type->importer_data;
}

/* For the other events: looks for @field, which a table made, by its name. */
ThrValue thr_text_find_value (const ThrTextField *fields, guint n_fields, const ThrField *field);

/* Warns of any limit that was passed. */
void thr_text_type_table_report (const ThrTextTypeTable *self);
