/* Lists the tasks, event types, CPUs or buffers of a trace. */

#include "ui/filter/choices.h"

#include "core/base/compare.h"
#include "core/query/source-name.h"

#include <glib/gi18n.h>

static ThrChoice *
get_last_row (ThrChoices *self)
{
  return &g_array_index (self->rows, ThrChoice, self->rows->len - 1);
}

/* Search finds the row by its label, its detail and @keywords. */
static ThrChoice *
add_row (ThrChoices *self, const char *label, const char *detail, const char *keywords)
{
  g_autofree char *words = g_strconcat (keywords, label, " ", detail, NULL);
  g_autofree char *key = g_utf8_casefold (words, -1);
  ThrChoice row = {
    .label = g_string_chunk_insert (self->strings, label),
    .detail = g_string_chunk_insert (self->strings, detail),
    .search_key = g_string_chunk_insert (self->strings, key),
    .first_id = self->ids->len,
  };

  g_array_append_val (self->rows, row);
  return get_last_row (self);
}

static void
add_id (ThrChoices *self, guint32 id, guint32 n_entries)
{
  g_array_append_val (self->ids, id);
  get_last_row (self)->n_ids++;
  get_last_row (self)->n_entries += n_entries;
}

/* Only a merged trace needs to say where something comes from. */
static char *
describe_source (const ThrTrace *trace, const ThrSource *source)
{
  if (trace->sources->len == 1)
    return g_strdup ("");
  return thr_source_format_name (source, trace);
}

static void
add_task_row (ThrChoices *self, const ThrTask *task)
{
  g_autoptr (GString) other_names = g_string_new (NULL);
  char pid[16] = "";

  for (guint i = 0; i + 1 < task->n_names; i++)
    g_string_append_printf (other_names, "%s ", task->names[i].name);
  if (task->process != NULL && task->process->name != NULL)
    g_string_append_printf (other_names, "%s ", task->process->name);
  if (task->pid != THR_PID_UNKNOWN)
    g_snprintf (pid, sizeof pid, "%d", task->pid);

  add_row (self, task->name, pid, other_names->str)->task = task;
}

static int
compare_busiest_first (gconstpointer a, gconstpointer b)
{
  const ThrChoice *first = a, *second = b;

  return THR_COMPARE (second->n_entries, first->n_entries);
}

static void
add_tasks (ThrChoices *self, const ThrTrace *trace)
{
  for (ThrTaskId id = 0; id < trace->n_tasks; id++)
    if (thr_task_is_idle (&trace->tasks[id]))
      {
        if (self->rows->len == 0)
          add_task_row (self, &trace->tasks[id]);
        add_id (self, id, trace->tasks[id].n_entries);
      }

  for (ThrTaskId id = 0; id < trace->n_tasks; id++)
    if (!thr_task_is_idle (&trace->tasks[id]))
      {
        add_task_row (self, &trace->tasks[id]);
        add_id (self, id, trace->tasks[id].n_entries);
      }

  g_array_sort (self->rows, compare_busiest_first);
}

static int
compare_types (gconstpointer a, gconstpointer b)
{
  const ThrEventType *first = *(const ThrEventType *const *) a, *second = *(const ThrEventType *const *) b;
  int order = g_strcmp0 (first->system, second->system);

  return order != 0 ? order : strcmp (first->name, second->name);
}

/* Types of one name from several files share a row. */
static void
add_system (ThrChoices *self, const ThrEventType *const *types, guint n_types)
{
  /* Translators: a system is a group of kernel events, such as "sched". */
  const char *system = types[0]->system != NULL ? types[0]->system : _ ("No system");
  g_autofree char *prefix = g_strconcat (system, "/", NULL);
  guint position = self->rows->len;
  guint64 n_entries = 0;
  ThrChoice *group;

  add_row (self, system, "", "");
  for (guint i = 0; i < n_types; i++)
    {
      if (i == 0 || !g_str_equal (types[i]->name, types[i - 1]->name))
        add_row (self, types[i]->name, "", prefix)->is_member = TRUE;
      add_id (self, types[i]->id, types[i]->n_entries);
      n_entries += types[i]->n_entries;
    }

  group = &g_array_index (self->rows, ThrChoice, position);
  group->n_ids = n_types;
  group->n_members = self->rows->len - position - 1;
  group->n_entries = n_entries;
}

static void
add_types (ThrChoices *self, const ThrTrace *trace)
{
  g_autoptr (GPtrArray) used = g_ptr_array_new ();
  const ThrEventType *const *types;

  for (guint id = 0; id < trace->types->len; id++)
    if (thr_trace_get_type (trace, id)->n_entries > 0)
      g_ptr_array_add (used, g_ptr_array_index (trace->types, id));
  g_ptr_array_sort (used, compare_types);
  types = (const ThrEventType *const *) used->pdata;

  for (guint start = 0, end = 1; start < used->len; end++)
    if (end == used->len || g_strcmp0 (types[start]->system, types[end]->system) != 0)
      {
        add_system (self, types + start, end - start);
        start = end;
      }
}

static void
add_cpus (ThrChoices *self, const ThrTrace *trace)
{
  for (guint id = 0; id < trace->n_cpus; id++)
    {
      g_autofree char *label = g_strdup_printf (_ ("CPU %u"), trace->cpus[id].number);
      g_autofree char *source = describe_source (trace, trace->cpus[id].source);

      add_row (self, label, source, "");
      add_id (self, id, trace->cpus[id].n_entries);
    }
}

static void
add_buffers (ThrChoices *self, const ThrTrace *trace)
{
  for (guint id = 0; id < trace->n_buffers; id++)
    {
      const ThrBuffer *buffer = &trace->buffers[id];
      /* Translators: the kernel's main trace buffer, which has no name. */
      const char *name = buffer->name[0] != '\0' ? buffer->name : _ ("Top level");
      g_autofree char *label = thr_text_to_printable (thr_text_from_string (name));
      g_autofree char *source = describe_source (trace, buffer->source);

      add_row (self, label, source, "");
      add_id (self, id, buffer->n_entries);
    }
}

ThrChoices *
thr_choices_new (const ThrTrace *trace, ThrRuleKind kind)
{
  static void (*const add_rows[]) (ThrChoices *, const ThrTrace *) = {
    [THR_RULE_TASK] = add_tasks,
    [THR_RULE_EVENT] = add_types,
    [THR_RULE_CPU] = add_cpus,
    [THR_RULE_BUFFER] = add_buffers,
  };
  ThrChoices *self = g_new (ThrChoices, 1);

  g_assert (kind < G_N_ELEMENTS (add_rows));

  self->rows = g_array_new (FALSE, FALSE, sizeof (ThrChoice));
  self->ids = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->strings = g_string_chunk_new (4096);
  add_rows[kind](self, trace);
  self->ticked = g_new0 (guint8, self->ids->len);
  return self;
}

void
thr_choices_free (ThrChoices *self)
{
  g_array_unref (self->rows);
  g_array_unref (self->ids);
  g_string_chunk_free (self->strings);
  g_free (self->ticked);
  g_free (self);
}

ThrTicked
thr_choices_get_ticked (const ThrChoices *self, guint row)
{
  const ThrChoice *choice = thr_choices_get_row (self, row);
  const guint8 *ticked = self->ticked + choice->first_id;

  if (memchr (ticked, TRUE, choice->n_ids) == NULL)
    return THR_TICKED_NONE;
  return memchr (ticked, FALSE, choice->n_ids) == NULL ? THR_TICKED_ALL : THR_TICKED_SOME;
}

void
thr_choices_set_ticked (ThrChoices *self, guint row, gboolean ticked)
{
  const ThrChoice *choice = thr_choices_get_row (self, row);

  memset (self->ticked + choice->first_id, ticked != FALSE, choice->n_ids);
}

void
thr_choices_tick_rule (ThrChoices *self, const ThrRule *rule)
{
  for (guint i = 0; i < self->ids->len; i++)
    self->ticked[i] = rule != NULL && thr_rule_has_id (rule, g_array_index (self->ids, guint32, i));
}

GArray *
thr_choices_collect_ticked (const ThrChoices *self)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < self->ids->len; i++)
    if (self->ticked[i])
      g_array_append_val (ids, g_array_index (self->ids, guint32, i));
  return ids;
}

void
thr_choices_count (const ThrChoices *self, guint *n_ticked, guint *n_all)
{
  *n_ticked = *n_all = 0;
  for (guint row = 0; row < self->rows->len; row++)
    if (thr_choices_get_row (self, row)->n_members == 0)
      {
        *n_ticked += thr_choices_get_ticked (self, row) != THR_TICKED_NONE;
        *n_all += 1;
      }
}
