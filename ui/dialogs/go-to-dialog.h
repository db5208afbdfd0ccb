/* Asks for a time or an entry number, and activates win.go-to-time or win.go-to-entry. */

#pragma once

#include "ui/view-state.h"

#include <adwaita.h>

/* What the user types to go somewhere:
 *
 *   23087 or #23087   an entry's number
 *   11.277            seconds, as the list shows them
 *   15 ms             from the start of the trace
 *   +2 us or -1.5 s   from the selected entry
 *   5000 ticks        in place of the last three, where the clock counts ticks */

typedef struct
{
  ThrTime time;
  ThrEntryId entry; /* THR_ENTRY_NONE if a time was given */
} ThrDestination;

/* Fails with THR_ERROR_USAGE, also for a place outside the trace. */
gboolean thr_destination_parse (ThrDestination *self,
                                const char *text,
                                const ThrTrace *trace,
                                ThrViewState *view_state,
                                GError **error);

#define THR_TYPE_GO_TO_DIALOG (thr_go_to_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrGoToDialog, thr_go_to_dialog, THR, GO_TO_DIALOG, AdwWindow)

GtkWindow *thr_go_to_dialog_new (ThrDocument *document, ThrViewState *view_state);
