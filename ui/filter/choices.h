/* What a rule of one kind can name, as the rows of a dialog, and which are ticked. */

#pragma once

#include "core/query/rule.h"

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

/* Tasks come busiest first, with all idle tasks as one row. Event types are grouped
 * by system, and those without entries are left out. @trace must outlive the result. */
ThrChoices *thr_choices_new (const ThrTrace *trace, ThrRuleKind kind);
void thr_choices_free (ThrChoices *self);

static inline const ThrChoice *
thr_choices_get_row (const ThrChoices *self, guint row)
{
  return &g_array_index (self->rows, ThrChoice, row);
}

ThrTicked thr_choices_get_ticked (const ThrChoices *self, guint row);
void thr_choices_set_ticked (ThrChoices *self, guint row, gboolean ticked);

/* Ticks just what @rule names, or nothing if it is NULL. */
void thr_choices_tick_rule (ThrChoices *self, const ThrRule *rule);

/* The ticked ids, as a new array of guint32. */
GArray *thr_choices_collect_ticked (const ThrChoices *self);

/* Counts the rows that are not groups. */
void thr_choices_count (const ThrChoices *self, guint *n_ticked, guint *n_all);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrChoices, thr_choices_free)
