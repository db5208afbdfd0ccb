/* A tree of things to tick, such as a trace's processes and their threads, and the rows that a search,
 * an order and the open branches leave of it. */

#pragma once

#include "core/filter/rule.h"

#define THR_CHOICE_NONE G_MAXUINT

typedef enum
{
  THR_BY_POSITION, /* as they were added */
  THR_BY_NAME,
  THR_BY_CPU_TIME, /* largest first */
  THR_BY_EVENTS,   /* likewise */
  THR_N_CHOICE_ORDERS
} ThrChoiceOrder;

typedef struct
{
  /* Printable, and borrowed. A search looks at all three. The last two may be NULL. */
  const char *label, *detail, *keywords;

  const ThrTint *tint; /* or NULL */
  gboolean is_process; /* it stands for whole processes */
  guint64 n_entries;
  ThrTime cpu_time;

  /* Set by the tree. A leaf stands for some of its `ids`. */
  guint parent, n_children, depth;
  guint first_id, n_ids;

  gboolean is_found; /* of a branch: some leaf of it is */
  gboolean is_open;
  guint8 all_bits, any_bits; /* that all of its found ids have, and that some have */
} ThrChoice;

typedef struct
{
  GArray *choices;                     /* ThrChoice; each comes after its parent */
  GArray *ids;                         /* guint32 */
  GArray *rows;                        /* guint: the choices that are in sight, from the top */
  GArray *orders[THR_N_CHOICE_ORDERS]; /* guint: all choices, in each order that has been prepared */
  ThrChoiceOrder order;
  gboolean is_searched;
  guint max_open; /* with more choices found than this, branches start closed */

  GStringChunk *strings;
  ThrTrace *trace; /* whose strings it borrows, or NULL */
} ThrChoices;

/* Filling it */

/* With room for @capacity choices before it must grow. */
ThrChoices *thr_choices_new (guint capacity);

/* What rules of @kind can name: tasks by family and process, and event types by system. It blocks, and
 * the result is incomplete if it is cancelled. */
ThrChoices *thr_choices_new_for_rules (ThrTrace *trace, ThrRuleKind kind, GCancellable *cancellable);
void thr_choices_free (ThrChoices *self);

/* Takes @text, and returns a copy that lasts as long as the tree. */
const char *thr_choices_keep (ThrChoices *self, char *text);

/* Returns its index. @parent may be THR_CHOICE_NONE. */
guint thr_choices_add (ThrChoices *self, guint parent, ThrChoice choice);

/* To the last choice. Its amounts, and those of its ancestors, grow. */
void thr_choices_add_id (ThrChoices *self, guint32 id, guint64 n_entries, ThrTime cpu_time);

static inline ThrChoice *
thr_choices_get (const ThrChoices *self, guint index)
{
  return &g_array_index (self->choices, ThrChoice, index);
}

/* Arranging it. Each of these updates `rows`. */

/* Finds the leaves that have each word of @text in their own texts or an ancestor's, in any letter case,
 * with * and ? as in a glob. Call it once the tree is filled. */
void thr_choices_search (ThrChoices *self, const char *text);
void thr_choices_sort (ThrChoices *self, ThrChoiceOrder order);
void thr_choices_set_open (ThrChoices *self, guint index, gboolean is_open);

/* Opens the way to the first choice that @rule names all ids of, and returns it or THR_CHOICE_NONE. */
guint thr_choices_open_to_rule (ThrChoices *self, const ThrRule *rule);

/* Ticks */

/* Sets each choice's `all_bits` and `any_bits` from @bits, which is by id. */
void thr_choices_update_bits (ThrChoices *self, const guint8 *bits);

/* A new array of the ids that the search has found in the choices at the guint @indices, or for NULL in
 * all. @are_processes says whether those choices stand for whole processes. */
GArray *thr_choices_list_ids (const ThrChoices *self, const GArray *indices, gboolean *are_processes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrChoices, thr_choices_free)
