/* Turns each way that a file describes an event into one kind of ThrEventType. */

#pragma once

#include "core/import/builder.h"
#include "core/import/perfetto/event-table.h"

/* What the bytes of a record are. */
typedef enum
{
  THR_PERFETTO_LAYOUT_MESSAGE, /* protobuf; a field's `offset` is its number, and `size` its encoding */
  THR_PERFETTO_LAYOUT_SWITCH,  /* ThrPerfettoSwitch */
  THR_PERFETTO_LAYOUT_WAKEUP,  /* ThrPerfettoWakeup */
  THR_PERFETTO_LAYOUT_SAMPLE,  /* ThrPerfettoSample */
} ThrPerfettoLayout;

/* The ThrField for a member of the struct that is a layout's record. */
#define THR_PERFETTO_FIELD(field_name, field_kind, type, member)                                             \
  {                                                                                                          \
    .name = field_name, .kind = field_kind, .storage = THR_STORAGE_FIXED, .offset = offsetof (type, member), \
    .size = G_SIZEOF_MEMBER (type, member), .is_signed = TRUE, .big_endian = G_BYTE_ORDER == G_BIG_ENDIAN    \
  }

/* The `importer_data` of every type, which owns it. */
typedef struct
{
  const ThrEventType *type;
  ThrPerfettoLayout layout;
  gboolean has_indirect_fields; /* symbols or repeated numbers */
  gboolean is_unknown;          /* only its number is known */
  GArray *info;                 /* see info.h */
} ThrPerfettoSchema;

static inline const ThrPerfettoSchema *
thr_perfetto_record_get_schema (const ThrRecord *record)
{
  return record->type->importer_data;
}

/* Gives @type a schema, and both to @builder. Add its fields first. */
const ThrPerfettoSchema *
thr_perfetto_schema_add (ThrBuilder *builder, ThrEventType *type, ThrPerfettoLayout layout, GError **error);

/* A signature spells out an event's name and fields, so equal events have equal bytes. */
void thr_perfetto_signature_begin (GString *signature, ThrText system, ThrText name);
void thr_perfetto_signature_add_field (GString *signature,
                                       ThrText name,
                                       guint32 number,
                                       ThrPerfettoEncoding encoding);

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
