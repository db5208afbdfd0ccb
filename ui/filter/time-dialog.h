/* Edits a time rule, or makes one. */

#pragma once

#include "ui/document.h"

#include <adwaita.h>

#define THR_TYPE_TIME_DIALOG (thr_time_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrTimeDialog, thr_time_dialog, THR, TIME_DIALOG, AdwWindow)

/* Starts with the values of @rule. Apply puts the result in its place, or adds it if
 * @rule is not in the filter. */
ThrTimeDialog *thr_time_dialog_new (ThrDocument *document, ThrRule *rule);
