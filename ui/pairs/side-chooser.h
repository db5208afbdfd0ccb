/* The rows in which one end of a pair is chosen: its event, its matching field and a condition.
 *
 * Signals:
 *   changed ()    the event or the field is another
 *   activated ()  Enter was pressed in the condition */

#pragma once

#include "core/query/expression/field-catalog.h"
#include "core/query/pairs-spec.h"

#include <adwaita.h>

#define THR_TYPE_SIDE_CHOOSER (thr_side_chooser_get_type ())
G_DECLARE_FINAL_TYPE (ThrSideChooser, thr_side_chooser, THR, SIDE_CHOOSER, AdwPreferencesGroup)

/* Offers the events of @trace, and takes the focus. Both must outlive the chooser. */
void thr_side_chooser_fill (ThrSideChooser *self, const ThrTrace *trace, const ThrFieldCatalog *catalog);

/* NULL until it is filled, or if the trace has no events. */
const ThrEventType *thr_side_chooser_get_event (ThrSideChooser *self);
void thr_side_chooser_set_event (ThrSideChooser *self, const ThrEventType *type);

/* NULL stands for no field. Setting one that the event lacks changes nothing. */
const char *thr_side_chooser_get_field (ThrSideChooser *self);
void thr_side_chooser_set_field (ThrSideChooser *self, const char *field);

/* Fills @side with new strings. There must be an event. */
void thr_side_chooser_read (ThrSideChooser *self, ThrPairSide *side);
