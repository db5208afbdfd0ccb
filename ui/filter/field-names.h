/* The field catalog of a document, made on a worker when it is first wanted.
 *
 * Signals:
 *   ready ()  once */

#pragma once

#include "core/access/field-catalog.h"
#include "ui/document.h"

#define THR_TYPE_FIELD_NAMES (thr_field_names_get_type ())
G_DECLARE_FINAL_TYPE (ThrFieldNames, thr_field_names, THR, FIELD_NAMES, GObject)

/* There is one for each document, to which it belongs. */
ThrFieldNames *thr_field_names_for_document (ThrDocument *document);

/* NULL until it is ready. The first call starts the work. */
const ThrFieldCatalog *thr_field_names_get_catalog (ThrFieldNames *self);
