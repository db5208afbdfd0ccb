/* Turns each way that a file describes an event into one kind of ThrEventType. */

#pragma once

#include "core/import/builder.h"
#include "core/import/perfetto/event-table.h"
#include "core/model/record.h"

/* The `importer_data` of every type, which owns it. */
typedef struct
{
  const ThrEventType *type;
  ThrPerfettoLayout layout;
  gboolean has_indirect_fields; /* symbols or repeated numbers */
  gboolean is_unknown;          /* only its number is known */
  GArray *info;                 /* for thr_perfetto_info_append() */
} ThrPerfettoSchema;

static inline const ThrPerfettoSchema *
thr_perfetto_record_get_schema (const ThrRecord *record)
{
  return record->type->importer_data;
}

/* Gives @type a schema, and both to @builder. Add its fields first. */
const ThrPerfettoSchema *
thr_perfetto_schema_add (ThrBuilder *builder, ThrEventType *type, ThrPerfettoLayout layout, GError **error);

/* The schemas of one machine. Each is made when first asked for, by any thread. */
typedef struct _ThrPerfettoSchemas ThrPerfettoSchemas;

ThrPerfettoSchemas *thr_perfetto_schemas_new (ThrBuilder *builder);
void thr_perfetto_schemas_free (ThrPerfettoSchemas *self);

/* By the field number in FtraceEvent. One that is not in the table gets a type with
 * no fields. This takes no lock for the numbers of real events. */
const ThrPerfettoSchema *
thr_perfetto_schemas_get_typed (ThrPerfettoSchemas *self, guint32 number, GError **error);

const ThrPerfettoSchema *
thr_perfetto_schemas_get_generic (ThrPerfettoSchemas *self, ThrText signature, GError **error);

/* The text of events. A file has no print formats, so we know the kernel's for scheduler
 * events and markers, and write name=value for the rest. */

void thr_perfetto_info_append (const ThrRecord *record, GString *string);

/* Events that the recorder had no message for, which the file itself describes. */

/* The field number in FtraceEvent of the old encoding, and the first of the new. */
#define THR_PERFETTO_OLD_GENERIC 327
#define THR_PERFETTO_FIRST_DESCRIBED 65536

/* The old encoding names the event and each field every time. This writes the event's
 * @signature, and its values as a @message of that schema. FALSE if it is damaged. */
gboolean thr_perfetto_generic_translate (ThrText event, GString *signature, GString *message);

/* The new encoding has descriptors in the bundles. This writes the @signature of one,
 * and returns the event's field number, or 0 if it is damaged. */
guint32 thr_perfetto_generic_describe (ThrText descriptor, GString *signature);

/* The fields of events that are kept as protobuf messages. */

/* Makes a message of a schema with indirect fields stand alone, in @result. @symbols is
 * the ThrPerfettoSequence.kernel_symbols of its packet. */
void thr_perfetto_message_resolve (const ThrPerfettoSchema *schema,
                                   ThrText message,
                                   GHashTable *symbols,
                                   GString *result);

ThrValue thr_perfetto_message_get_value (const ThrRecord *record,
                                         const ThrField *field,
                                         const ThrStringPool *symbol_names);
