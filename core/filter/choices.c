/* Keeps the tree as an array, so that each change is a few passes over it, and fills it from a trace. */

#include "core/filter/choices.h"

#include "core/base/order.h"
#include "core/track/families.h"

#include <glib/gi18n.h>

#define MAX_CHOICES_OPEN 30
#define MAX_TYPES_OPEN 200
#define MAX_WORDS 31

static GArray *
indices_new (guint capacity)
{
  return g_array_sized_new (FALSE, FALSE, sizeof (guint), capacity);
}

ThrChoices *
thr_choices_new (guint capacity)
{
  ThrChoices *self = g_new0 (ThrChoices, 1);

  self->choices = g_array_sized_new (FALSE, FALSE, sizeof (ThrChoice), capacity);
  self->ids = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->rows = indices_new (0);
  self->max_open = MAX_CHOICES_OPEN;
  self->strings = g_string_chunk_new (4096);
  return self;
}

void
thr_choices_free (ThrChoices *self)
{
  g_array_unref (self->choices);
  g_array_unref (self->ids);
  g_array_unref (self->rows);
  for (ThrChoiceOrder order = 0; order < THR_N_CHOICE_ORDERS; order++)
    g_clear_pointer (&self->orders[order], g_array_unref);
  g_string_chunk_free (self->strings);
  g_clear_pointer (&self->trace, thr_trace_unref);
  g_free (self);
}

const char *
thr_choices_keep (ThrChoices *self, char *text)
{
  g_autofree char *taken = text;

  return g_string_chunk_insert (self->strings, taken);
}

guint
thr_choices_add (ThrChoices *self, guint parent, ThrChoice choice)
{
  choice.parent = parent;
  choice.first_id = self->ids->len;
  if (parent != THR_CHOICE_NONE)
    {
      choice.depth = thr_choices_get (self, parent)->depth + 1;
      thr_choices_get (self, parent)->n_children++;
    }
  return g_array_append_val (self->choices, choice)->len - 1;
}

void
thr_choices_add_id (ThrChoices *self, guint32 id, guint64 n_entries, ThrTime cpu_time)
{
  g_array_append_val (self->ids, id);
  thr_choices_get (self, self->choices->len - 1)->n_ids++;
  for (guint i = self->choices->len - 1; i != THR_CHOICE_NONE; i = thr_choices_get (self, i)->parent)
    {
      thr_choices_get (self, i)->n_entries += n_entries;
      thr_total_add (&thr_choices_get (self, i)->cpu_time, cpu_time);
    }
}

/* Arranging */

static int
compare_choices (gconstpointer a, gconstpointer b, gpointer data)
{
  const ThrChoices *self = data;
  const ThrChoice *first = thr_choices_get (self, *(const guint *) a);
  const ThrChoice *second = thr_choices_get (self, *(const guint *) b);

  if (self->order == THR_BY_NAME)
    return g_ascii_strcasecmp (first->label, second->label);
  if (self->order == THR_BY_CPU_TIME && first->cpu_time != second->cpu_time)
    return THR_COMPARE (second->cpu_time, first->cpu_time);
  return THR_COMPARE (second->n_entries, first->n_entries);
}

static void
prepare_order (ThrChoices *self, ThrChoiceOrder order)
{
  self->order = order;
  if (self->orders[order] != NULL)
    return;

  self->orders[order] = indices_new (self->choices->len);
  for (guint i = 0; i < self->choices->len; i++)
    g_array_append_val (self->orders[order], i);
  if (order != THR_BY_POSITION)
    g_array_sort_with_data (self->orders[order], compare_choices, self);
}

/* The found children of each choice, as linked lists. */
typedef struct
{
  guint first_child, next_sibling;
} Links;

static void
add_rows (ThrChoices *self, const Links *links, guint first)
{
  for (guint i = first; i != THR_CHOICE_NONE; i = links[i].next_sibling)
    {
      g_array_append_val (self->rows, i);
      if (thr_choices_get (self, i)->is_open)
        add_rows (self, links, links[i].first_child);
    }
}

static void
update_rows (ThrChoices *self)
{
  guint n_choices = self->choices->len;
  g_autofree Links *links = g_new0 (Links, n_choices + 1); /* the last is the root's */

  prepare_order (self, self->order);
  for (guint i = 0; i <= n_choices; i++)
    links[i].first_child = THR_CHOICE_NONE;
  for (guint rank = n_choices; rank-- > 0;)
    {
      guint i = g_array_index (self->orders[self->order], guint, rank);
      Links *parent = &links[MIN (thr_choices_get (self, i)->parent, n_choices)];

      links[i].next_sibling = parent->first_child;
      if (thr_choices_get (self, i)->is_found)
        parent->first_child = i;
    }
  g_array_set_size (self->rows, 0);
  add_rows (self, links, links[n_choices].first_child);
}

static GPtrArray *
compile_words (const char *text)
{
  GPtrArray *patterns = g_ptr_array_new_with_free_func ((GDestroyNotify) g_pattern_spec_free);
  g_autofree char *folded = thr_text_fold (text);
  g_auto (GStrv) words = g_strsplit (folded, " ", -1);

  for (char **word = words; *word != NULL && patterns->len < MAX_WORDS; word++)
    {
      g_autofree char *glob = g_strconcat ("*", *word, "*", NULL);

      if (**word != '\0')
        g_ptr_array_add (patterns, g_pattern_spec_new (glob));
    }
  return patterns;
}

/* A bit for each word that the choice itself has. */
static guint32
match_words (const ThrChoice *choice, const GPtrArray *patterns, GString *scratch)
{
  const char *const texts[] = { choice->label, choice->detail, choice->keywords };
  g_autofree char *folded = NULL;
  guint32 bits = 0;

  g_string_truncate (scratch, 0);
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    if (texts[i] != NULL)
      g_string_append_c (g_string_append (scratch, texts[i]), ' ');
  folded = thr_text_fold (scratch->str);
  for (guint i = 0; i < patterns->len; i++)
    bits |= g_pattern_spec_match_string (patterns->pdata[i], folded) ? 1u << i : 0;
  return bits;
}

/* A search opens the branches that lead to what it finds, and not those that it finds whole. */
void
thr_choices_search (ThrChoices *self, const char *text)
{
  g_autoptr (GPtrArray) patterns = compile_words (text);
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autofree guint32 *matched = g_new0 (guint32, self->choices->len + 1);
  guint32 all_words = (1u << patterns->len) - 1;
  guint n_found = 0;

  for (guint i = 0; i < self->choices->len; i++)
    {
      ThrChoice *choice = thr_choices_get (self, i);

      matched[i] = matched[MIN (choice->parent, self->choices->len)];
      if (matched[i] != all_words)
        matched[i] |= match_words (choice, patterns, scratch);
      choice->is_found = matched[i] == all_words;
      n_found += choice->is_found;
    }

  for (guint i = self->choices->len; i-- > 0;)
    {
      ThrChoice *choice = thr_choices_get (self, i);

      choice->is_open = matched[i] != all_words || n_found <= self->max_open;
      if (choice->is_found && choice->parent != THR_CHOICE_NONE)
        thr_choices_get (self, choice->parent)->is_found = TRUE;
    }
  self->is_searched = patterns->len > 0;
  update_rows (self);
}

void
thr_choices_sort (ThrChoices *self, ThrChoiceOrder order)
{
  self->order = order;
  update_rows (self);
}

void
thr_choices_set_open (ThrChoices *self, guint index, gboolean is_open)
{
  thr_choices_get (self, index)->is_open = is_open;
  update_rows (self);
}

guint
thr_choices_open_to_rule (ThrChoices *self, const ThrRule *rule)
{
  g_autofree guint8 *is_partial = g_new0 (guint8, self->choices->len + 1); /* the last is the root */
  guint found = THR_CHOICE_NONE;

  for (guint i = self->choices->len; i-- > 0;)
    {
      const ThrChoice *choice = thr_choices_get (self, i);

      if (choice->n_ids > 0)
        is_partial[i] = !thr_rule_has_id (rule, g_array_index (self->ids, guint32, choice->first_id));
      is_partial[MIN (choice->parent, self->choices->len)] |= is_partial[i];
      found = is_partial[i] ? found : i;
    }

  for (guint i = found; i != THR_CHOICE_NONE; i = thr_choices_get (self, i)->parent)
    thr_choices_get (self, i)->is_open |= i != found;
  update_rows (self);
  return found;
}

/* Ticks */

void
thr_choices_update_bits (ThrChoices *self, const guint8 *bits)
{
  for (guint i = 0; i < self->choices->len; i++)
    {
      ThrChoice *choice = thr_choices_get (self, i);

      choice->all_bits = G_MAXUINT8;
      choice->any_bits = 0;
      for (guint j = choice->first_id; j < choice->first_id + choice->n_ids; j++)
        {
          choice->all_bits &= bits[g_array_index (self->ids, guint32, j)];
          choice->any_bits |= bits[g_array_index (self->ids, guint32, j)];
        }
    }

  for (guint i = self->choices->len; i-- > 0;)
    {
      const ThrChoice *choice = thr_choices_get (self, i);

      if (!choice->is_found || choice->parent == THR_CHOICE_NONE)
        continue;
      thr_choices_get (self, choice->parent)->all_bits &= choice->all_bits;
      thr_choices_get (self, choice->parent)->any_bits |= choice->any_bits;
    }
}

GArray *
thr_choices_list_ids (const ThrChoices *self, const GArray *indices, gboolean *are_processes)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree guint8 *is_chosen = g_new0 (guint8, self->choices->len + 1); /* the last is the root */

  is_chosen[self->choices->len] = indices == NULL;
  for (guint i = 0; indices != NULL && i < indices->len; i++)
    is_chosen[g_array_index (indices, guint, i)] = TRUE;

  *are_processes = TRUE;
  for (guint i = 0; i < self->choices->len; i++)
    {
      const ThrChoice *choice = thr_choices_get (self, i);
      const ThrChoice *parent =
          choice->parent != THR_CHOICE_NONE ? thr_choices_get (self, choice->parent) : NULL;
      gboolean is_inherited = is_chosen[MIN (choice->parent, self->choices->len)];

      is_chosen[i] |= is_inherited;
      if (!is_chosen[i] || choice->n_ids == 0)
        continue;
      if (choice->is_found)
        g_array_append_vals (ids, &g_array_index (self->ids, guint32, choice->first_id), choice->n_ids);

      /* A thread must come with its process, which a search must not have split. */
      if (!choice->is_process && (choice->is_found || (parent != NULL && parent->is_found)))
        *are_processes &= choice->is_found && is_inherited && parent != NULL && parent->is_process;
    }
  *are_processes &= ids->len > 0;
  return ids;
}

/* The trees of a trace */

/* Only a merged trace needs to say where something comes from. */
static const char *
describe_source (ThrChoices *self, const ThrSource *source)
{
  return self->trace->sources->len > 1 ? thr_choices_keep (self, thr_source_format_name (source, self->trace))
                                       : NULL;
}

static const char *
describe_pid (ThrChoices *self, gint32 pid)
{
  return pid > 0 ? thr_choices_keep (self, g_strdup_printf ("%d", pid)) : NULL;
}

/* A process whose name is not known is in the family of each of its threads, and so in none. */
static const ThrProcess *
get_named_process (const ThrTask *task)
{
  return task->process != NULL && task->process->name != NULL ? task->process : NULL;
}

static int
compare_tasks (gconstpointer a, gconstpointer b)
{
  const ThrTask *first = *(const ThrTask *const *) a, *second = *(const ThrTask *const *) b;
  const ThrProcess *own = get_named_process (first), *other = get_named_process (second);

  if (first->family != second->family)
    return THR_COMPARE (first->family, second->family);
  if (own == other || own == NULL || other == NULL)
    return THR_COMPARE (own == NULL, other == NULL);
  return own->pid != other->pid ? THR_COMPARE (own->pid, other->pid)
                                : THR_COMPARE ((gsize) own, (gsize) other);
}

static const char *
list_other_names (ThrChoices *self, const ThrTask *task)
{
  GString *names;

  if (task->n_names == 1 && thr_task_get_process_name (task) == task->name)
    return NULL;
  names = g_string_new (thr_task_get_process_name (task));
  for (guint i = 0; i + 1 < task->n_names; i++)
    g_string_append (g_string_append_c (names, ' '), task->names[i].name);
  return thr_choices_keep (self, g_string_free (names, FALSE));
}

static void
add_threads (ThrChoices *self,
             guint parent,
             const ThrTask *const *threads,
             guint n_threads,
             const ThrTime *times)
{
  const ThrProcess *process = get_named_process (threads[0]);

  if (n_threads > 1)
    parent = thr_choices_add (self, parent,
                              (ThrChoice){ process->name, describe_pid (self, process->pid),
                                           .tint = &threads[0]->tint, .is_process = TRUE });
  for (guint i = 0; i < n_threads; i++)
    {
      const ThrTask *task = threads[i];
      ThrTaskId id = task - self->trace->tasks;

      thr_choices_add (self, parent,
                       (ThrChoice){ task->name, describe_pid (self, task->pid), list_other_names (self, task),
                                    &task->tint, n_threads == 1 && process != NULL });
      thr_choices_add_id (self, id, task->n_entries, times[id]);
    }
}

static guint
count_threads (const ThrTask *const *tasks, guint n_tasks)
{
  guint count = 1;

  while (count < n_tasks && get_named_process (tasks[0]) != NULL
         && tasks[count]->process == tasks[0]->process)
    count++;
  return count;
}

/* A branch that would have one child is left out. */
static void
add_family (ThrChoices *self, const ThrTask *const *tasks, guint n_tasks, const ThrTime *times)
{
  guint parent = THR_CHOICE_NONE;

  if (count_threads (tasks, n_tasks) < n_tasks)
    parent = thr_choices_add (self, parent,
                              (ThrChoice){ thr_family_get_name (self->trace, tasks[0]->family),
                                           thr_choices_keep (self, g_strdup_printf ("×%u", n_tasks)),
                                           .tint = &tasks[0]->tint });
  for (guint first = 0, count; first < n_tasks; first += count)
    {
      count = count_threads (tasks + first, n_tasks - first);
      add_threads (self, parent, tasks + first, count, times);
    }
}

/* The idle tasks of all CPUs are one choice, whose time is no CPU time. */
static void
add_tasks (ThrChoices *self, GCancellable *cancellable)
{
  const ThrTrace *trace = self->trace;
  g_autofree ThrTime *times = g_new0 (ThrTime, trace->n_tasks + 1);
  g_autoptr (GPtrArray) others = g_ptr_array_new ();
  const ThrTask *const *tasks;

  thr_trace_add_up_runs (trace, trace->start, trace->end + 1, times, cancellable);
  for (ThrTask *task = trace->tasks; task < trace->tasks + trace->n_tasks; task++)
    if (!thr_task_is_idle (task))
      g_ptr_array_add (others, task);
    else
      {
        if (self->choices->len == 0)
          thr_choices_add (self, THR_CHOICE_NONE, (ThrChoice){ task->name, "0", .tint = &task->tint });
        thr_choices_add_id (self, task - trace->tasks, task->n_entries, 0);
      }

  g_ptr_array_sort (others, compare_tasks);
  tasks = (const ThrTask *const *) others->pdata;
  for (guint first = 0, end = 1; first < others->len; end++)
    if (end == others->len || tasks[end]->family != tasks[first]->family)
      {
        add_family (self, tasks + first, end - first, times);
        first = end;
      }
}

/* Markers follow the type that they were recorded as. */
static int
compare_types (gconstpointer a, gconstpointer b)
{
  const ThrEventType *first = *(const ThrEventType *const *) a, *second = *(const ThrEventType *const *) b;
  int order = g_strcmp0 (first->recorded_as->system, second->recorded_as->system);

  if (order == 0)
    order = strcmp (first->recorded_as->name, second->recorded_as->name);
  if (order == 0)
    order = THR_COMPARE (first != first->recorded_as, second != second->recorded_as);
  return order != 0 ? order : strcmp (first->name, second->name);
}

/* @types were all recorded under one name. Those of one name from several files are one choice. */
static void
add_recorded_type (ThrChoices *self, guint parent, const ThrEventType *const *types, guint n_types)
{
  gboolean has_markers = types[n_types - 1]->recorded_as != types[n_types - 1];

  if (has_markers)
    parent = thr_choices_add (self, parent, (ThrChoice){ types[0]->recorded_as->name });
  for (guint i = 0; i < n_types; i++)
    {
      const ThrEventType *type = types[i];
      /* Translators: under the event "print": those that are not markers of the form name: key=value. */
      const char *label = has_markers && type == type->recorded_as ? _ ("Other text") : type->name;

      if (i == 0 || compare_types (&types[i - 1], &types[i]) != 0)
        thr_choices_add (
            self, parent,
            (ThrChoice){ label, .keywords = thr_choices_keep (self, thr_event_type_format_name (type)) });
      thr_choices_add_id (self, type->id, type->n_entries, 0);
    }
}

static void
add_types (ThrChoices *self, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) used = g_ptr_array_new ();
  const ThrEventType *const *types;
  guint system = THR_CHOICE_NONE;

  self->max_open = MAX_TYPES_OPEN;
  for (guint id = 0; id < self->trace->types->len; id++)
    if (thr_trace_get_type (self->trace, id)->n_entries > 0)
      g_ptr_array_add (used, g_ptr_array_index (self->trace->types, id));
  g_ptr_array_sort (used, compare_types);

  types = (const ThrEventType *const *) used->pdata;
  for (guint first = 0, end = 1; first < used->len; end++)
    {
      const ThrEventType *type = types[first]->recorded_as;

      if (end < used->len && g_strcmp0 (type->system, types[end]->recorded_as->system) == 0
          && g_str_equal (type->name, types[end]->recorded_as->name))
        continue;
      if (type->system != NULL
          && (first == 0 || g_strcmp0 (type->system, types[first - 1]->recorded_as->system) != 0))
        system = thr_choices_add (self, THR_CHOICE_NONE, (ThrChoice){ type->system });
      add_recorded_type (self, system, types + first, end - first);
      first = end;
    }
}

static void
add_cpus (ThrChoices *self, GCancellable *cancellable)
{
  for (guint id = 0; id < self->trace->n_cpus; id++)
    {
      const ThrCpu *cpu = &self->trace->cpus[id];

      thr_choices_add (
          self, THR_CHOICE_NONE,
          (ThrChoice){ thr_choices_keep (self, thr_cpu_format (cpu)), describe_source (self, cpu->source) });
      thr_choices_add_id (self, id, cpu->n_entries, 0);
    }
}

static void
add_buffers (ThrChoices *self, GCancellable *cancellable)
{
  for (guint id = 0; id < self->trace->n_buffers; id++)
    {
      const ThrBuffer *buffer = &self->trace->buffers[id];
      /* Translators: the kernel's main trace buffer, which has no name. */
      const char *name = buffer->name[0] != '\0' ? buffer->name : _ ("Top level");

      thr_choices_add (
          self, THR_CHOICE_NONE,
          (ThrChoice){ thr_choices_keep (self, thr_text_to_printable (thr_text_from_string (name))),
                       describe_source (self, buffer->source) });
      thr_choices_add_id (self, id, buffer->n_entries, 0);
    }
}

ThrChoices *
thr_choices_new_for_rules (ThrTrace *trace, ThrRuleKind kind, GCancellable *cancellable)
{
  static void (*const fillers[]) (ThrChoices *, GCancellable *) = {
    [THR_RULE_TASK] = add_tasks,
    [THR_RULE_EVENT] = add_types,
    [THR_RULE_CPU] = add_cpus,
    [THR_RULE_BUFFER] = add_buffers,
  };
  ThrChoices *self = thr_choices_new (0);

  g_assert (kind < G_N_ELEMENTS (fillers));
  self->trace = thr_trace_ref (trace);
  fillers[kind](self, cancellable);

  /* Now, so that sorting never holds up the window. */
  for (ThrChoiceOrder order = THR_N_CHOICE_ORDERS; order-- > 0;)
    prepare_order (self, order);
  return self;
}
