/* Asks for a start event, an end event and the fields that match them, and pairs them.
 *
 * Signals:
 *   paired (ThrPairs *)  with at least one pair, just before it closes */

#pragma once

#include "ui/document.h"

#include <adwaita.h>

#define THR_TYPE_PAIRS_DIALOG (thr_pairs_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrPairsDialog, thr_pairs_dialog, THR, PAIRS_DIALOG, AdwWindow)

/* It starts with the event @start, which may be NULL. */
GtkWindow *thr_pairs_dialog_new (ThrDocument *document, const ThrEventType *start);
