/* Names the ids of a trace, and looks such names up in another. */

#include "core/query/rule-names.h"

#include "core/base/hash.h"

ThrRuleName
thr_rule_name_from_id (ThrRuleKind kind, guint32 id, const ThrTrace *trace)
{
  const ThrEventType *type;

  switch (kind)
    {
    case THR_RULE_TASK:
      return (ThrRuleName){ trace->tasks[id].source->index, trace->tasks[id].pid,
                            .name = trace->tasks[id].name };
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

      if (kind == THR_RULE_TASK || kind == THR_RULE_CPU)
        add_candidate (candidates, make_key (&own.number, NULL), id);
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
  gboolean has_numbers = kind == THR_RULE_TASK || kind == THR_RULE_CPU;

  for (guint i = 0; i < n_names; i++)
    if (!(has_numbers && take_candidates (&self, &names[i], &names[i].number, names[i].name))
        && !take_candidates (&self, &names[i], NULL, names[i].name))
      g_ptr_array_add (absent, copy_name (&names[i]));
}
