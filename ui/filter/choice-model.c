/* Searches, folds and ticks the rows of a rule dialog. */

#include "ui/filter/choice-model.h"

#include "ui/position-model.h"

/* With more rows than this, groups start closed. */
#define MAX_ROWS_OPEN 60

typedef struct
{
  guint8 found; /* of a group: any of its members is */
  guint8 open;
} RowState;

struct _ThrChoiceModel
{
  GObject parent_instance;

  ThrTrace *trace;
  ThrChoices *choices;
  RowState *states; /* by row */
  GArray *shown;    /* rows, by position */
};

enum
{
  ROWS_CHANGED,
  EDITED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static guint
get_n_items (GListModel *model)
{
  return THR_CHOICE_MODEL (model)->shown->len;
}

static void
list_model_init (GListModelInterface *interface)
{
  thr_position_model_init (interface, get_n_items);
}

G_DEFINE_FINAL_TYPE_WITH_CODE (ThrChoiceModel,
                               thr_choice_model,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

/* Reports only the stretch that differs, so that the view keeps its place and focus. */
static void
replace_shown (ThrChoiceModel *self, GArray *new)
{
  g_autoptr (GArray) old = self->shown;
  guint start = 0, old_end = old->len, new_end = new->len;

  while (start < MIN (old_end, new_end)
         && g_array_index (old, guint, start) == g_array_index (new, guint, start))
    start++;
  while (start < MIN (old_end, new_end)
         && g_array_index (old, guint, old_end - 1) == g_array_index (new, guint, new_end - 1))
    {
      old_end--;
      new_end--;
    }

  self->shown = new;
  if (old_end > start || new_end > start)
    g_list_model_items_changed (G_LIST_MODEL (self), start, old_end - start, new_end - start);
  g_signal_emit (self, signals[ROWS_CHANGED], 0);
}

static void
update_shown (ThrChoiceModel *self)
{
  GArray *shown = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint row = 0; row < self->choices->rows->len; row++)
    {
      if (self->states[row].found)
        g_array_append_val (shown, row);
      if (!self->states[row].open)
        row += thr_choices_get_row (self->choices, row)->n_members;
    }
  replace_shown (self, shown);
}

void
thr_choice_model_search (ThrChoiceModel *self, const char *text, gboolean ticked_only)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);
  g_autofree char *glob = g_strconcat ("*", g_strstrip (folded), "*", NULL);
  g_autoptr (GPatternSpec) pattern = g_pattern_spec_new (glob);
  gboolean open = folded[0] != '\0' || ticked_only || self->choices->rows->len <= MAX_ROWS_OPEN;
  guint group = 0;

  for (guint row = 0; row < self->choices->rows->len; row++)
    {
      const ThrChoice *choice = thr_choices_get_row (self->choices, row);
      gboolean found = choice->n_members == 0 && g_pattern_spec_match_string (pattern, choice->search_key)
                       && (!ticked_only || thr_choices_get_ticked (self->choices, row) != THR_TICKED_NONE);

      self->states[row] = (RowState){ .found = found, .open = open };
      if (!choice->is_member)
        group = row;
      self->states[group].found |= found;
    }
  update_shown (self);
}

gboolean
thr_choice_model_is_open (ThrChoiceModel *self, guint row)
{
  return self->states[row].open;
}

void
thr_choice_model_set_open (ThrChoiceModel *self, guint row, gboolean open)
{
  self->states[row].open = open != FALSE;
  update_shown (self);
}

static gboolean
is_found_leaf (ThrChoiceModel *self, guint row)
{
  return self->states[row].found && thr_choices_get_row (self->choices, row)->n_members == 0;
}

/* Returns whether that changed anything. */
static gboolean
tick_rows (ThrChoiceModel *self, guint start, guint end, gboolean ticked)
{
  ThrTicked wanted = ticked ? THR_TICKED_ALL : THR_TICKED_NONE;
  gboolean changed = FALSE;

  for (guint row = start; row < end; row++)
    if (is_found_leaf (self, row) && thr_choices_get_ticked (self->choices, row) != wanted)
      {
        thr_choices_set_ticked (self->choices, row, ticked);
        changed = TRUE;
      }

  if (changed)
    {
      g_signal_emit (self, signals[ROWS_CHANGED], 0);
      g_signal_emit (self, signals[EDITED], 0);
    }
  return changed;
}

void
thr_choice_model_toggle (ThrChoiceModel *self, guint row)
{
  guint end = row + 1 + thr_choices_get_row (self->choices, row)->n_members;

  if (!tick_rows (self, row, end, TRUE))
    tick_rows (self, row, end, FALSE);
}

void
thr_choice_model_tick_found (ThrChoiceModel *self, gboolean ticked)
{
  tick_rows (self, 0, self->choices->rows->len, ticked);
}

void
thr_choice_model_tick_rule (ThrChoiceModel *self, const ThrRule *rule)
{
  thr_choices_tick_rule (self->choices, rule);
  g_signal_emit (self, signals[ROWS_CHANGED], 0);
}

const ThrChoices *
thr_choice_model_get_choices (ThrChoiceModel *self)
{
  return self->choices;
}

guint
thr_choice_model_get_row (ThrChoiceModel *self, guint position)
{
  return g_array_index (self->shown, guint, position);
}

static void
thr_choice_model_finalize (GObject *object)
{
  ThrChoiceModel *self = THR_CHOICE_MODEL (object);

  g_array_unref (self->shown);
  g_free (self->states);
  thr_choices_free (self->choices);
  thr_trace_unref (self->trace);

  G_OBJECT_CLASS (thr_choice_model_parent_class)->finalize (object);
}

static void
thr_choice_model_class_init (ThrChoiceModelClass *class)
{
  GType type = G_TYPE_FROM_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_choice_model_finalize;

  signals[ROWS_CHANGED] =
      g_signal_new ("rows-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[EDITED] = g_signal_new ("edited", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
thr_choice_model_init (ThrChoiceModel *self)
{
  self->shown = g_array_new (FALSE, FALSE, sizeof (guint));
}

ThrChoiceModel *
thr_choice_model_new (ThrTrace *trace, ThrRuleKind kind)
{
  ThrChoiceModel *self = g_object_new (THR_TYPE_CHOICE_MODEL, NULL);

  self->trace = thr_trace_ref (trace);
  self->choices = thr_choices_new (trace, kind);
  self->states = g_new (RowState, self->choices->rows->len);
  thr_choice_model_search (self, "", FALSE);
  return self;
}
