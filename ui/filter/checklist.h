/* A tree of ThrChoices with two columns of ticks, under a search entry. It only shows and asks: its
 * owner makes each change, and then says which ticks there are.
 *
 * Signals:
 *   edited (const ThrChecklistEdit *)
 *   activated (guint id)  by Enter or a double click; a branch gives its first id */

#pragma once

#include "core/filter/choices.h"

#include <gtk/gtk.h>

#define THR_N_TICK_COLUMNS 2

/* Its strings are untranslated. */
typedef struct
{
  const char *title, *search_hint;
  struct
  {
    const char *title;
    guint8 bits; /* that an id needs for a tick */
  } columns[THR_N_TICK_COLUMNS];
  guint8 main_bits;     /* which Space and the buttons set */
  ThrChoiceOrder order; /* at first */
  gboolean counts_events, has_cpu_time;
} ThrChecklistStyle;

typedef enum
{
  THR_CHECKLIST_TICK,
  THR_CHECKLIST_UNTICK,
  THR_CHECKLIST_TICK_ONLY,
} ThrChecklistVerb;

typedef struct
{
  ThrChecklistVerb verb;
  guint8 bits;
  const GArray *ids; /* guint32 */
  gboolean are_processes;
  gboolean is_everything; /* Show All or Hide All, with no search */
} ThrChecklistEdit;

#define THR_TYPE_CHECKLIST (thr_checklist_get_type ())
G_DECLARE_FINAL_TYPE (ThrChecklist, thr_checklist, THR, CHECKLIST, GtkBox)

ThrChecklist *thr_checklist_new (const ThrChecklistStyle *style);

/* Takes @choices, and @bits as below. Both are NULL while there are none. */
void thr_checklist_set_choices (ThrChecklist *self, ThrChoices *choices, guint8 *bits);
gboolean thr_checklist_has_choices (ThrChecklist *self);

/* Takes @bits, which is by id. */
void thr_checklist_set_bits (ThrChecklist *self, guint8 *bits);

/* Clears the search, and selects and scrolls to what @rule names first. */
void thr_checklist_reveal (ThrChecklist *self, const ThrRule *rule);
