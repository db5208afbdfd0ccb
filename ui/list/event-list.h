/* The Events tab: the listed entries of a document as a table, with its header and scrollbars.
 * It shows and changes the selection of the view state. */

#pragma once

#include "ui/list/column-layout.h"

#include <gtk/gtk.h>

/* A clipboard is no place for more: it is held in memory, and sent whole to whoever pastes. */
#define THR_COPY_MAX_ROWS 100000
#define THR_COPY_MAX_BYTES (64 << 20)

#define THR_TYPE_EVENT_LIST (thr_event_list_get_type ())
G_DECLARE_FINAL_TYPE (ThrEventList, thr_event_list, THR, EVENT_LIST, GtkWidget)

GtkWidget *thr_event_list_new (ThrDocument *document, ThrViewState *view_state);

/* Adds the list's commands to a window:
 * copy-rows, select-all-rows, next-row, previous-row, mark-row(i marker), fit-column(u index),
 * resize-column((ui) index, characters), time-mode(s), add-column(s field) and
 * remove-column(s field). The list has keys of its own for them. They do nothing once it is gone. */
void thr_event_list_add_actions (ThrEventList *self, GActionMap *map);
