/* Shows a ThrChoiceModel as rows of check boxes. A click, Space or Enter toggles a
 * row, and Left and Right close and open a group. */

#pragma once

#include "core/filter/rule.h"

#include <gtk/gtk.h>

/* What a rule of one kind can name, as the rows of a dialog, and which are ticked. */

typedef struct
{
  const char *label;      /* printable */
  const char *detail;     /* likewise, and may be empty */
  const char *search_key; /* case-folded */
  const ThrTask *task;    /* whose colour it has, or NULL */
  guint64 n_entries;

  /* It stands for these of the `ids`. A group's range covers those of its members. */
  guint first_id, n_ids;

  guint n_members; /* a group is followed by this many rows */
  gboolean is_member;
} ThrChoice;

typedef enum
{
  THR_TICKED_NONE,
  THR_TICKED_SOME,
  THR_TICKED_ALL,
} ThrTicked;

typedef struct
{
  GArray *rows;   /* ThrChoice */
  GArray *ids;    /* guint32 */
  guint8 *ticked; /* parallel to `ids` */
  GStringChunk *strings;
} ThrChoices;

void thr_choices_free (ThrChoices *self);

static inline const ThrChoice *
thr_choices_get_row (const ThrChoices *self, guint row)
{
  return &g_array_index (self->rows, ThrChoice, row);
}

/* The ticked ids, as a new array of guint32. */
GArray *thr_choices_collect_ticked (const ThrChoices *self);

/* Counts the rows that are not groups. */
void thr_choices_count (const ThrChoices *self, guint *n_ticked, guint *n_all);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrChoices, thr_choices_free)

/* The rows of a ThrChoices that a search and the open groups leave, as a GListModel
 * whose items are made on demand.
 *
 * Signals:
 *   rows-changed ()  when a row's tick or a group's arrow may look different
 *   edited ()        after the user has changed the ticks */

#define THR_TYPE_CHOICE_MODEL (thr_choice_model_get_type ())
G_DECLARE_FINAL_TYPE (ThrChoiceModel, thr_choice_model, THR, CHOICE_MODEL, GObject)

ThrChoiceModel *thr_choice_model_new (ThrTrace *trace, ThrRuleKind kind);
const ThrChoices *thr_choice_model_get_choices (ThrChoiceModel *self);

/* Keeps the rows that contain @text, in any letter case and with * and ? as in a
 * glob, and opens their groups. With @ticked_only, just those that are ticked now. */
void thr_choice_model_search (ThrChoiceModel *self, const char *text, gboolean ticked_only);

void thr_choice_model_tick_found (ThrChoiceModel *self, gboolean ticked);

/* As thr_choices_tick_rule(). This is not an edit. */
void thr_choice_model_tick_rule (ThrChoiceModel *self, const ThrRule *rule);

/* Returns a GtkListView. */
GtkWidget *thr_choice_list_new (ThrChoiceModel *model);
