/* Words a rule: what it names, and where it acts. */

#include "core/filter/rule-text.h"

#include "core/base/hash.h"
#include "core/model/trace.h"
#include "core/track/families.h"

#include <glib/gi18n.h>

/* Names the ids of a trace, and looks such names up in another. */

/* The same for all its threads, so NULL if only they have names. */
static const char *
get_process_name (const ThrTask *thread)
{
  return thread->process != NULL ? thread->process->name : thread->name;
}

static gboolean
has_numbers (ThrRuleKind kind)
{
  return thr_rule_kind_get_base (kind) == THR_RULE_TASK || kind == THR_RULE_CPU;
}

ThrRuleName
thr_rule_name_from_id (ThrRuleKind kind, guint32 id, const ThrTrace *trace)
{
  const ThrEventType *type;

  switch (kind)
    {
    case THR_RULE_TASK:
      return (ThrRuleName){ trace->tasks[id].source->index, trace->tasks[id].pid,
                            .name = trace->tasks[id].name };
    case THR_RULE_PROCESS:
      return (ThrRuleName){ trace->tasks[id].source->index, thr_task_get_process_pid (&trace->tasks[id]),
                            .name = get_process_name (&trace->tasks[id]) };
    case THR_RULE_CPU:
      return (ThrRuleName){ trace->cpus[id].source->index, (gint32) trace->cpus[id].number };
    case THR_RULE_BUFFER:
      return (ThrRuleName){ trace->buffers[id].source->index, .name = trace->buffers[id].name };
    default:
      type = thr_trace_get_type (trace, id);
      return (ThrRuleName){ type->source->index, .system = type->system, .name = type->name };
    }
}

/* With its strings, in one block. */
static ThrRuleName *
copy_name (const ThrRuleName *self)
{
  gsize system_size = self->system != NULL ? strlen (self->system) + 1 : 0;
  gsize name_size = self->name != NULL ? strlen (self->name) + 1 : 0;
  ThrRuleName *copy = g_malloc (sizeof *copy + system_size + name_size);
  char *strings = (char *) (copy + 1);

  *copy = *self;
  if (self->system != NULL)
    copy->system = memcpy (strings, self->system, system_size);
  if (self->name != NULL)
    copy->name = memcpy (strings + system_size, self->name, name_size);
  return copy;
}

/* Candidates are found through one table, keyed "#NUMBER", "=NAME" or "#NUMBER=NAME". */
static char *
make_key (const gint32 *number, const char *name)
{
  GString *key = g_string_new (NULL);

  if (number != NULL)
    g_string_append_printf (key, "#%d", *number);
  if (name != NULL)
    g_string_append_printf (key, "=%s", name);
  return g_string_free (key, FALSE);
}

static void
add_candidate (GHashTable *candidates, char *key, guint32 id)
{
  GArray *ids = g_hash_table_lookup (candidates, key);

  if (ids != NULL)
    g_free (key);
  else
    {
      ids = g_array_new (FALSE, FALSE, sizeof id);
      g_hash_table_insert (candidates, key, ids);
    }
  g_array_append_val (ids, id);
}

static GHashTable *
index_candidates (ThrRuleKind kind, const ThrTrace *trace)
{
  GHashTable *candidates =
      g_hash_table_new_full (thr_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);

  for (guint32 id = 0; id < thr_rule_kind_count_ids (kind, trace); id++)
    {
      ThrRuleName own = thr_rule_name_from_id (kind, id, trace);

      if (has_numbers (kind))
        add_candidate (candidates, make_key (&own.number, NULL), id);
      if (kind == THR_RULE_PROCESS && own.name != NULL)
        add_candidate (candidates, make_key (&own.number, own.name), id);
      if (own.name != NULL && !g_str_equal (own.name, THR_TASK_NO_NAME))
        add_candidate (candidates, make_key (NULL, own.name), id);
      for (guint i = 0; kind == THR_RULE_TASK && i < trace->tasks[id].n_names; i++)
        add_candidate (candidates, make_key (&own.number, trace->tasks[id].names[i].name), id);
    }
  return candidates;
}

typedef struct
{
  ThrRuleKind kind;
  const ThrTrace *trace;
  GHashTable *candidates;
  GHashTable *taken; /* "SOURCE/SYSTEM/KEY" of matches already appended, as many tasks may share a name */
  GArray *ids;
} Resolver;

/* Returns whether any candidate under the key fits @wanted. */
static gboolean
take_candidates (Resolver *self, const ThrRuleName *wanted, const gint32 *number, const char *name)
{
  g_autofree char *key = make_key (number, name);
  g_autofree char *match =
      g_strdup_printf ("%u/%s/%s", wanted->source, wanted->system ? wanted->system : "", key);
  const GArray *candidates = g_hash_table_lookup (self->candidates, key);
  guint n_before = self->ids->len;

  if (g_hash_table_contains (self->taken, match))
    return TRUE;

  for (guint i = 0; candidates != NULL && i < candidates->len; i++)
    {
      guint32 id = g_array_index (candidates, guint32, i);
      ThrRuleName own = thr_rule_name_from_id (self->kind, id, self->trace);

      if ((wanted->source == THR_ANY_SOURCE || wanted->source == own.source)
          && (wanted->system == NULL || own.system == NULL || g_str_equal (wanted->system, own.system)))
        g_array_append_val (self->ids, id);
    }

  return self->ids->len > n_before && g_hash_table_add (self->taken, g_steal_pointer (&match));
}

void
thr_rule_names_resolve (ThrRuleKind kind,
                        const ThrRuleName *names,
                        guint n_names,
                        const ThrTrace *trace,
                        GArray *ids,
                        GPtrArray *absent)
{
  g_autoptr (GHashTable) candidates = index_candidates (kind, trace);
  g_autoptr (GHashTable) taken = g_hash_table_new_full (thr_str_hash, g_str_equal, g_free, NULL);
  Resolver self = { kind, trace, candidates, taken, ids };

  for (guint i = 0; i < n_names; i++)
    if (!(has_numbers (kind) && take_candidates (&self, &names[i], &names[i].number, names[i].name))
        && !take_candidates (&self, &names[i], NULL, names[i].name))
      g_ptr_array_add (absent, copy_name (&names[i]));
}

/* Past this, a count reads better than a list. */
#define MAX_LISTED 2

static char *
join (GPtrArray *names)
{
  g_ptr_array_add (names, NULL);
  return g_strjoinv (", ", (char **) names->pdata);
}

static char *
describe_buffer (const char *name)
{
  return name[0] != '\0' ? g_strdup_printf (_ ("buffer %s"), name) : g_strdup (_ ("top buffer"));
}

static char *
describe_name (ThrRuleKind kind, const ThrRuleName *name)
{
  if (kind == THR_RULE_CPU)
    return g_strdup_printf (_ ("CPU %d"), name->number);
  if (kind == THR_RULE_BUFFER)
    return describe_buffer (name->name);
  if (name->system != NULL)
    return g_strconcat (name->system, "/", name->name, NULL);
  if (name->name == NULL)
    return g_strdup_printf (_ ("pid %d"), name->number);
  if (kind == THR_RULE_PROCESS && name->number > 0)
    /* Translators: its name and its pid. */
    return g_strdup_printf (_ ("process %s %d"), name->name, name->number);
  return kind == THR_RULE_TASK && name->number > 0 ? g_strdup_printf ("%s %d", name->name, name->number)
                                                   : g_strdup (name->name);
}

/* The name of the family that has all of its tasks, or NULL. */
static const char *
find_common_family (const ThrRule *rule, const ThrTrace *trace)
{
  for (guint i = 1; i < rule->n_ids; i++)
    if (trace->tasks[rule->ids[i]].family != trace->tasks[rule->ids[0]].family)
      return NULL;
  return rule->n_ids > 0 ? thr_family_get_name (trace, trace->tasks[rule->ids[0]].family) : NULL;
}

static char *
describe_many_tasks (const ThrRule *rule, guint count, const ThrTrace *trace)
{
  const char *family = find_common_family (rule, trace);
  g_autofree char *amount = rule->kind == THR_RULE_PROCESS
                                ? g_strdup_printf (ngettext ("%u process", "%u processes", count), count)
                                : g_strdup_printf (ngettext ("%u task", "%u tasks", count), count);

  return family != NULL ? g_strdup_printf ("%s (%s)", family, amount) : g_steal_pointer (&amount);
}

static char *
describe_tasks (const ThrRule *rule, const ThrTrace *trace)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) processes = g_hash_table_new (NULL, NULL);
  ThrRuleName previous = { 0 };
  guint count = 0;

  for (guint i = 0; i < rule->n_ids; i++)
    {
      const ThrProcess *process = rule->kind == THR_RULE_PROCESS ? trace->tasks[rule->ids[i]].process : NULL;
      ThrRuleName name = thr_rule_name_from_id (rule->kind, rule->ids[i], trace);

      /* The idle tasks of all CPUs read as one, and so do the lives of one pid under one name. */
      if (process != NULL ? !g_hash_table_add (processes, (gpointer) process)
                          : previous.number == name.number && g_strcmp0 (previous.name, name.name) == 0)
        continue;
      previous = name;
      if (count++ < MAX_LISTED)
        g_ptr_array_add (names, describe_name (rule->kind, &name));
    }
  return count == 0 || count > MAX_LISTED ? describe_many_tasks (rule, count, trace) : join (names);
}

/* The system, if the rule names just those of its types that have entries. */
static const char *
find_whole_system (const ThrRule *rule, const ThrTrace *trace)
{
  const char *system = thr_trace_get_type (trace, rule->ids[0])->system;

  for (guint id = 0; id < trace->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);

      if (type->n_entries > 0 && thr_rule_has_id (rule, id) != (g_strcmp0 (type->system, system) == 0))
        return NULL;
    }
  return system;
}

static char *
describe_events (const ThrRule *rule, const ThrTrace *trace)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  const char *system = rule->n_ids > MAX_LISTED ? find_whole_system (rule, trace) : NULL;

  if (system != NULL)
    return g_strconcat (system, "/*", NULL);
  if (rule->n_ids == 0 || rule->n_ids > MAX_LISTED)
    return g_strdup_printf (ngettext ("%u event type", "%u event types", rule->n_ids), rule->n_ids);

  for (guint i = 0; i < rule->n_ids; i++)
    g_ptr_array_add (names, thr_trace_get_type (trace, rule->ids[i])->name);
  return join (names);
}

static char *
describe_cpus (const ThrRule *rule, const ThrTrace *trace)
{
  g_autoptr (GPtrArray) ranges = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *list = NULL;

  for (guint i = 0; i < rule->n_ids; i++)
    {
      guint first = trace->cpus[rule->ids[i]].number;
      guint last = first;

      if (first == THR_NO_CPU_NUMBER)
        {
          g_ptr_array_add (ranges, g_strdup (C_ ("CPU", "none")));
          continue;
        }
      while (i + 1 < rule->n_ids && trace->cpus[rule->ids[i + 1]].number == last + 1)
        last = trace->cpus[rule->ids[++i]].number;
      g_ptr_array_add (ranges,
                       last > first ? g_strdup_printf ("%u–%u", first, last) : g_strdup_printf ("%u", first));
    }

  if (ranges->len == 0 || ranges->len > 2 * MAX_LISTED)
    return g_strdup_printf (ngettext ("%u CPU", "%u CPUs", rule->n_ids), rule->n_ids);

  list = join (ranges);
  return g_strdup_printf (_ ("CPU %s"), list);
}

static char *
describe_buffers (const ThrRule *rule, const ThrTrace *trace)
{
  if (rule->n_ids != 1)
    return g_strdup_printf (ngettext ("%u buffer", "%u buffers", rule->n_ids), rule->n_ids);
  return describe_buffer (trace->buffers[rule->ids[0]].name);
}

char *
thr_rule_describe_absent (const ThrRule *self, guint limit)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *list = NULL;

  for (guint i = 0; i < MIN (self->absent->len, limit); i++)
    g_ptr_array_add (names, describe_name (self->kind, g_ptr_array_index (self->absent, i)));
  if (self->absent->len > limit)
    g_ptr_array_add (names, g_strdup ("…"));
  list = join (names);
  return thr_text_to_printable (thr_text_from_string (list));
}

static char *
describe_times (const ThrRule *rule, ThrTimeUnit unit)
{
  g_autofree char *from = thr_time_format (unit, rule->from);
  g_autofree char *to = thr_time_format (unit, rule->to);

  if (rule->from <= 0)
    /* Translators: here and in the next two, each %s is a time in seconds. */
    return g_strdup_printf (_ ("Only before %s"), to);
  if (rule->to > THR_TIME_MAX)
    return g_strdup_printf (_ ("Only from %s"), from);
  return g_strdup_printf (_ ("Only %s to %s"), from, to);
}

/* Takes @what, and adds the file if there are several and the rule is about just one. */
static char *
add_file_name (char *what, const ThrRule *rule, const ThrTrace *trace)
{
  g_autofree char *plain = what;
  g_autofree char *name = NULL;
  guint source;

  if (trace->sources->len < 2 || rule->n_ids == 0)
    return g_steal_pointer (&plain);

  source = thr_rule_name_from_id (rule->kind, rule->ids[0], trace).source;
  for (guint i = 1; i < rule->n_ids; i++)
    if (thr_rule_name_from_id (rule->kind, rule->ids[i], trace).source != source)
      return g_steal_pointer (&plain);

  name = thr_source_format_name (g_ptr_array_index (trace->sources, source), trace);
  /* Translators: tasks, events or CPUs, then a file: "CPU 1 of guest.dat". */
  return g_strdup_printf (_ ("%s of %s"), plain, name);
}

static gboolean
is_all_absent (const ThrRule *self)
{
  return self->n_ids == 0 && self->absent != NULL;
}

static char *
describe_choice (const ThrRule *self, const ThrTrace *trace)
{
  static char *(*const describers[]) (const ThrRule *rule, const ThrTrace *trace) = {
    [THR_RULE_TASK] = describe_tasks,     [THR_RULE_EVENT] = describe_events,  [THR_RULE_CPU] = describe_cpus,
    [THR_RULE_BUFFER] = describe_buffers, [THR_RULE_PROCESS] = describe_tasks,
  };
  g_autofree char *what = is_all_absent (self)
                              ? thr_rule_describe_absent (self, MAX_LISTED)
                              : add_file_name (describers[self->kind](self, trace), self, trace);

  if (self->action == THR_RULE_INVOLVING)
    /* Translators: what a rule does. %s is a name such as “audio 412”, or a count such as “3 tasks”. */
    return g_strdup_printf (C_ ("rule", "Involving %s"), what);
  return self->action == THR_RULE_HIDE ? g_strdup_printf (C_ ("rule", "Hide %s"), what)
                                       : g_strdup_printf (C_ ("rule", "Only %s"), what);
}

char *
thr_rule_describe (const ThrRule *self, const ThrTrace *trace)
{
  if (self->kind == THR_RULE_TIME)
    return describe_times (self, trace->time_unit);
  if (self->kind != THR_RULE_EXPRESSION)
    return describe_choice (self, trace);
  return thr_text_to_printable (
      thr_text_trim (thr_text_from_string (thr_expression_get_text (self->expression))));
}

const char *
thr_rule_describe_mask (const ThrRule *self)
{
  guint8 bits = thr_rule_get_cleared_bits (self);
  gboolean in_list = bits & THR_VISIBLE_TEXT;

  if (is_all_absent (self))
    return _ ("not in this trace");
  if (self->kind == THR_RULE_EXPRESSION && !thr_expression_tests_any (self->expression))
    return _ ("no such events");
  if (bits & THR_VISIBLE_GRAPH)
    /* Translators: where a rule acts. Ticks are the marks of single events in the graph. */
    return in_list ? _ ("graph and list") : _ ("graph only");
  if (bits & THR_VISIBLE_EVENT)
    return in_list ? _ ("ticks and list") : _ ("ticks only");
  return in_list ? _ ("list only") : _ ("off");
}
