/* Asks for a time or an entry number, and activates win.go-to-time or win.go-to-entry. */

#pragma once

#include "ui/view-state.h"

#include <adwaita.h>

#define THR_TYPE_GO_TO_DIALOG (thr_go_to_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrGoToDialog, thr_go_to_dialog, THR, GO_TO_DIALOG, AdwWindow)

GtkWindow *thr_go_to_dialog_new (ThrTrace *trace, ThrViewState *view_state);
