/* One rule of a filter. Rules never change once made, and belong to one trace.
 * docs/filters.md says exactly what they mean. */

#pragma once

#include "core/filter/expression/expression.h"
#include "core/model/trace.h"

/* The bits of an entry's `visible` byte. */
typedef enum
{
  THR_VISIBLE_TEXT = 1,  /* it has a row in the list */
  THR_VISIBLE_GRAPH = 2, /* it is in the graph, and its task's run bar is drawn */
  THR_VISIBLE_EVENT = 4, /* it has a tick, if it is in the graph */

  THR_VISIBLE_TICK = THR_VISIBLE_GRAPH | THR_VISIBLE_EVENT, /* also the window's "graph" switch */
  THR_VISIBLE_ALL = THR_VISIBLE_TEXT | THR_VISIBLE_TICK,
} ThrVisibleBits;

#define THR_N_VISIBLE_BITS 3

/* As options and saved files have them, lowest first, and then NULL. */
extern const char *const thr_visible_bit_names[];

typedef enum
{
  THR_RULE_TASK,       /* ids are ThrTaskId */
  THR_RULE_EVENT,      /* ThrTypeId */
  THR_RULE_CPU,        /* ThrCpuId */
  THR_RULE_BUFFER,     /* positions in the trace's `buffers` */
  THR_RULE_PROCESS,    /* ThrTaskId: all threads of each. It acts as a task rule, but is saved by process. */
  THR_RULE_TIME,       /* no ids */
  THR_RULE_EXPRESSION, /* no ids */
} ThrRuleKind;

typedef enum
{
  THR_RULE_SHOW,
  THR_RULE_HIDE,
  THR_RULE_INVOLVING, /* shows tasks, and the switches to, wake-ups and migrations of them */
} ThrRuleAction;

#define THR_ANY_SOURCE G_MAXUINT

/* What an id stands for, in terms that hold in another trace. */
typedef struct
{
  guint source;       /* the file's position in the trace, or THR_ANY_SOURCE */
  gint32 number;      /* a task's pid, or a CPU's number */
  const char *system; /* of an event type, or NULL */
  const char *name;   /* of a task, event type or buffer; for a task, NULL matches by pid alone */
} ThrRuleName;

typedef struct
{
  ThrRuleKind kind;
  ThrRuleAction action;
  guint8 mask;          /* ThrVisibleBits that it may clear */
  gboolean keeps_ticks; /* an event rule that acts on the list alone */
  guint32 *ids;         /* ascending, without repeats */
  guint n_ids;
  GPtrArray *absent;         /* each ThrRuleName that it was saved with and this trace lacks; NULL if none */
  ThrTime from, to;          /* a time rule shows from `from` up to, but not including, `to` */
  ThrExpression *expression; /* of an expression rule, with its text and its results */
} ThrRule;

/* @ids are copied, and may be in any order. A show rule with none shows nothing. */
ThrRule *thr_rule_new (ThrRuleKind kind, ThrRuleAction action, guint8 mask, const guint32 *ids, guint n_ids);
ThrRule *thr_rule_new_time_range (guint8 mask, ThrTime from, ThrTime to);

/* Takes a reference to @expression. Its action is THR_RULE_SHOW. */
ThrRule *thr_rule_new_expression (guint8 mask, ThrExpression *expression);

/* A rule of @ids, with the kind, action, mask, `keeps_ticks` and absent names of @model. It takes a
 * reference to the array of those, which owns its items. */
ThrRule *thr_rule_new_like (const ThrRule *model, const GArray *ids);

ThrRule *thr_rule_ref (ThrRule *self);
void thr_rule_unref (ThrRule *self);

gboolean thr_rule_has_id (const ThrRule *self, guint32 id);

/* The bits that it really clears. An event or expression rule never clears `graph`, and clears `event`
 * unless it keeps ticks. */
guint8 thr_rule_get_cleared_bits (const ThrRule *self);

/* The kind whose ids rules of @kind have, and together with which they are judged. */
static inline ThrRuleKind
thr_rule_kind_get_base (ThrRuleKind kind)
{
  return kind == THR_RULE_PROCESS ? THR_RULE_TASK : kind;
}

/* A new array of @id and all that the user takes for the same thing: the idle tasks of all CPUs, the
 * threads of a process, or `print` and the markers that were recorded as it. */
GArray *thr_rule_kind_list_kin (ThrRuleKind kind, guint32 id, const ThrTrace *trace);

/* The ids of rules of @kind are below this. */
guint thr_rule_kind_count_ids (ThrRuleKind kind, const ThrTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrRule, thr_rule_unref)
