/* What the user has chosen for the event list to show. None of it depends on a trace.
 *
 * Signals:
 *   changed ()
 *   widths-changed () */

#pragma once

#include "core/access/column.h"
#include "core/session/workspace.h"

#include <glib-object.h>

#define THR_MAX_FIELD_COLUMNS 32

#define THR_TYPE_LIST_OPTIONS (thr_list_options_get_type ())
G_DECLARE_FINAL_TYPE (ThrListOptions, thr_list_options, THR, LIST_OPTIONS, GObject)

ThrListOptions *thr_list_options_new (void);

ThrTimeMode thr_list_options_get_time_mode (ThrListOptions *self);
void thr_list_options_set_time_mode (ThrListOptions *self, ThrTimeMode mode);

/* The names of the fields that have a column, from left to right. A column shows the field
 * of that name in any event or marker that has one. The array belongs to @self. */
const char *const *thr_list_options_get_fields (ThrListOptions *self);

/* Adding does nothing for a name that is empty or there already, or past the limit. */
void thr_list_options_add_field (ThrListOptions *self, const char *name);
void thr_list_options_remove_field (ThrListOptions *self, const char *name);

/* A ThrColumnWidth for each column that the user has resized. The array belongs to @self. */
const GArray *thr_list_options_get_widths (ThrListOptions *self);

/* Takes any name and number: the list ignores or limits what does not suit it. */
void thr_list_options_set_width (ThrListOptions *self, const char *column, double n_chars);

/* Restoring replaces all of them. */
void thr_list_options_save (ThrListOptions *self, ThrWorkspace *workspace);
void thr_list_options_restore (ThrListOptions *self, const ThrWorkspace *workspace);
