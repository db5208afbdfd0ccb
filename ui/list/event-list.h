/* The listed entries of a document as a table, with its header and scrollbars.
 * It shows and changes the selection of the view state. */

#pragma once

#include "core/filter/visibility.h"
#include "ui/document.h"
#include "ui/list/column.h"
#include "ui/view-state.h"

#include <gtk/gtk.h>

/* Rows of the event list as text, for the clipboard. */

/* A clipboard is no place for more: it is held in memory, and sent whole to whoever pastes. */
#define THR_COPY_MAX_ROWS 100000
#define THR_COPY_MAX_BYTES (64 << 20)

typedef struct
{
  GString *text; /* a line a row, with tabs between its cells */
  guint32 n_copied;
  guint32 n_asked;
} ThrCopiedRows;

void thr_copied_rows_free (ThrCopiedRows *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrCopiedRows, thr_copied_rows_free)

#define THR_TYPE_EVENT_LIST (thr_event_list_get_type ())
G_DECLARE_FINAL_TYPE (ThrEventList, thr_event_list, THR, EVENT_LIST, GtkWidget)

GtkWidget *thr_event_list_new (ThrDocument *document, ThrViewState *view_state);

/* Adds the list's commands to a window, in place of those of any earlier list:
 * copy-rows, select-all-rows, next-row, previous-row, mark-row(i marker), fit-column(u index),
 * resize-column((ui) index, characters) and those of column-actions.h. The list has keys of
 * its own for them. They do nothing once it is gone. */
void thr_event_list_add_actions (ThrEventList *self, GActionMap *map);

/* The entry in the first row on screen, or THR_ENTRY_NONE if none is listed. Setting one
 * that is not listed scrolls to the next that is. */
ThrEntryId thr_event_list_get_top (ThrEventList *self);
void thr_event_list_set_top (ThrEventList *self, ThrEntryId entry);
