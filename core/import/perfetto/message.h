/* The fields of events that are kept as protobuf messages. */

#pragma once

#include "core/import/perfetto/schema.h"

/* Makes a message of a schema with indirect fields stand alone, in @result. @symbols is
 * the ThrPerfettoSequence.kernel_symbols of its packet. */
void thr_perfetto_message_resolve (const ThrPerfettoSchema *schema,
                                   ThrText message,
                                   GHashTable *symbols,
                                   GString *result);

ThrValue thr_perfetto_message_get_value (const ThrRecord *record,
                                         const ThrField *field,
                                         const ThrStringPool *symbol_names);
