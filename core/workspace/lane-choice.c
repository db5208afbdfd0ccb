/* Matches CPUs and tasks against a list of numbers and names. */

#include "core/workspace/lane-choice.h"

#include "core/base/error.h"
#include "core/query/selector.h"

#include <glib/gi18n.h>

typedef struct
{
  ThrRuleKind kind;
  guint source;
  gint64 first, last;
  char *name; /* in place of the last three */
} Part;

struct _ThrLaneChoice
{
  GArray *parts;
};

static void
clear_part (gpointer part)
{
  g_free (((Part *) part)->name);
}

ThrLaneChoice *
thr_lane_choice_new (void)
{
  ThrLaneChoice *self = g_new (ThrLaneChoice, 1);

  self->parts = g_array_new (FALSE, FALSE, sizeof (Part));
  g_array_set_clear_func (self->parts, clear_part);
  return self;
}

void
thr_lane_choice_free (ThrLaneChoice *self)
{
  g_array_unref (self->parts);
  g_free (self);
}

void
thr_lane_choice_add_range (ThrLaneChoice *self, ThrRuleKind kind, guint source, gint64 first, gint64 last)
{
  Part part = { kind, source, first, last };

  g_array_append_val (self->parts, part);
}

void
thr_lane_choice_add_all_cpus (ThrLaneChoice *self, guint source)
{
  thr_lane_choice_add_range (self, THR_RULE_CPU, source, 0, G_MAXINT64);
}

gboolean
thr_lane_choice_add_list (ThrLaneChoice *self,
                          ThrRuleKind kind,
                          guint source,
                          const char *list,
                          GError **error)
{
  ThrText rest = thr_text_from_string (list);

  do
    {
      guint64 first, last;

      if (!thr_selector_parse_range (thr_text_split (&rest, ','), &first, &last) || last > G_MAXINT64)
        return thr_fail (error, THR_ERROR_USAGE, _ ("“%s” is not a list of numbers such as 1,4-7"), list);
      thr_lane_choice_add_range (self, kind, source, (gint64) first, (gint64) last);
    }
  while (rest.length > 0);
  return TRUE;
}

void
thr_lane_choice_add_names (ThrLaneChoice *self, const char *list)
{
  for (ThrText rest = thr_text_from_string (list); rest.length > 0;)
    {
      Part part = { THR_RULE_TASK,
                    .name = thr_text_to_printable (thr_text_trim (thr_text_split (&rest, ','))) };

      g_array_append_val (self->parts, part);
    }
}

static gboolean
part_has_number (const Part *part, const ThrSource *source, gint64 number)
{
  return part->source == source->index && number >= part->first && number <= part->last;
}

static gboolean
part_has_cpu (const Part *part, const ThrCpu *cpu)
{
  return part->kind == THR_RULE_CPU && part_has_number (part, cpu->source, cpu->number);
}

static gboolean
part_has_task (const Part *part, const ThrTask *task)
{
  if (part->name != NULL)
    return thr_task_matches (task, part->name);
  return part->kind == THR_RULE_TASK && part_has_number (part, task->source, task->pid);
}

gboolean
thr_lane_choice_has_cpu (const ThrLaneChoice *self, const ThrCpu *cpu)
{
  for (guint i = 0; i < self->parts->len; i++)
    if (part_has_cpu (&g_array_index (self->parts, Part, i), cpu))
      return TRUE;
  return FALSE;
}

gboolean
thr_lane_choice_has_task (const ThrLaneChoice *self, const ThrTask *task)
{
  for (guint i = 0; i < self->parts->len; i++)
    if (part_has_task (&g_array_index (self->parts, Part, i), task))
      return TRUE;
  return FALSE;
}

static gboolean
part_has_any (const Part *part, const ThrTrace *trace)
{
  for (guint id = 0; id < thr_rule_kind_count_ids (part->kind, trace); id++)
    if (part->kind == THR_RULE_CPU ? part_has_cpu (part, &trace->cpus[id])
                                   : part_has_task (part, &trace->tasks[id]))
      return TRUE;
  return FALSE;
}

static char *
describe_miss (const Part *part)
{
  g_autofree char *numbers = NULL;

  if (part->name != NULL)
    return g_strdup_printf (_ ("There is no task “%s” to show a lane for"), part->name);

  numbers = part->first == part->last
                ? g_strdup_printf ("%lld", (long long) part->first)
                : g_strdup_printf ("%lld-%lld", (long long) part->first, (long long) part->last);
  return part->kind == THR_RULE_CPU ? g_strdup_printf (_ ("There is no CPU %s to show a lane for"), numbers)
                                    : g_strdup_printf (_ ("There is no pid %s to show a lane for"), numbers);
}

void
thr_lane_choice_check (const ThrLaneChoice *self, const ThrTrace *trace, GPtrArray *warnings)
{
  for (guint i = 0; i < self->parts->len; i++)
    {
      const Part *part = &g_array_index (self->parts, Part, i);

      if (part->last != G_MAXINT64 && !part_has_any (part, trace))
        g_ptr_array_add (warnings, describe_miss (part));
    }
}
