/* Gathers the fields, stack and task of an entry as text. */

#include "ui/panels/entry-facts.h"

#include "core/model/marker.h"
#include "core/model/record-reader.h"
#include "core/query/latency/waits.h"

#include <glib/gi18n.h>

#define MAX_OTHER_NAMES 8 /* the latest */

/* How far after an event, in entries of all CPUs, the kernel's record of its stack may be. */
#define STACK_REACH 4096

typedef struct
{
  ThrTrace *trace;
  ThrEntryId entry;
  ThrRecordReader *reader;
  GArray *facts;
  ThrFactSection section;
  guint n_frames;
} Collector;

static void
fact_clear (gpointer data)
{
  ThrFact *fact = data;

  g_free (fact->name);
  g_free (fact->value);
  g_free (fact->field);
}

static ThrFact *
add_text (Collector *self, ThrText name, ThrText value)
{
  ThrFact fact = { self->section, thr_text_to_printable (name), thr_text_to_printable (value) };

  g_array_append_val (self->facts, fact);
  return &g_array_index (self->facts, ThrFact, self->facts->len - 1);
}

G_GNUC_PRINTF (3, 4)
static void
add (Collector *self, const char *name, const char *format, ...)
{
  g_autofree char *value = NULL;
  va_list arguments;

  va_start (arguments, format);
  value = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  add_text (self, thr_text_from_string (name), thr_text_from_string (value));
}

static void
add_field (Collector *self, ThrText name, const ThrValue *value, const ThrSource *symbols)
{
  g_autoptr (GString) text = g_string_new (NULL);
  ThrFact *fact;

  if (symbols != NULL && thr_value_is_integer (value))
    {
      const char *symbol = thr_source_find_symbol (symbols, value->as_unsigned);

      g_string_printf (text, "0x%" G_GINT64_MODIFIER "x", value->as_unsigned);
      if (symbol != NULL)
        g_string_append_printf (text, " (%s)", symbol);
    }
  else if (value->kind == THR_VALUE_NONE)
    g_string_append (text, _ ("Not recorded"));
  else
    thr_value_append (value, text);

  fact = add_text (self, name, thr_text_from_buffer (text));
  fact->field = g_strndup (name.data, name.length);
  fact->kind = value->kind;
}

static void
add_gap (Collector *self)
{
  const ThrEntries *entries = &self->trace->entries;
  guint64 n_lost = 0;

  for (guint i = 0; i < self->trace->gaps->len; i++)
    {
      const ThrGap *gap = &g_array_index (self->trace->gaps, ThrGap, i);

      if (gap->stream == entries->stream[self->entry] && gap->end == entries->time[self->entry])
        n_lost += gap->n_lost;
    }

  if (n_lost == 0)
    /* Translators: "Lost" labels a number of events that the kernel dropped. */
    add (self, _ ("Lost"), "%s", _ ("Some events just before this one"));
  else
    add (self, _ ("Lost"),
         ngettext ("%'llu event just before this one", "%'llu events just before this one", n_lost),
         (unsigned long long) n_lost);
}

static void
add_event (Collector *self, const ThrRecord *record)
{
  static const char *const contexts[] = {
    [THR_CONTEXT_TASK] = N_ ("Task"),
    [THR_CONTEXT_SOFTIRQ] = N_ ("Soft interrupt"),
    [THR_CONTEXT_IRQ] = N_ ("Hard interrupt"),
  };
  const ThrTrace *trace = self->trace;
  const ThrStream *stream = &trace->streams[trace->entries.stream[self->entry]];
  const char *context = contexts[thr_record_get_context (record)];
  g_autofree char *time = thr_time_format (trace->time_unit, record->time);
  g_autoptr (GString) flags = g_string_new (NULL);

  add (self, _ ("Time"), "%s", time);
  add (self, _ ("CPU"), "%u", trace->cpus[stream->cpu].number);
  if (trace->sources->len > 1)
    add (self, _ ("File"), "%s", thr_input_get_path (stream->source->input));
  if (*trace->buffers[stream->buffer].name != '\0')
    add (self, _ ("Buffer"), "%s", trace->buffers[stream->buffer].name);

  thr_record_append_flags (record, flags);
  if (flags->len > 0)
    add (self, _ ("Flags"), "%s", flags->str);
  if (context != NULL)
    add (self, _ ("Context"), "%s", _ (context));
  if (trace->entries.detail[self->entry] & THR_DETAIL_AFTER_GAP)
    add_gap (self);
}

static void
add_fields (Collector *self, const ThrRecord *record)
{
  for (guint i = 0; i < record->type->fields->len; i++)
    {
      const ThrField *field = g_ptr_array_index (record->type->fields, i);
      ThrValue value = thr_record_get_value (record, field);

      add_field (self, thr_text_from_string (field->name), &value,
                 field->kind == THR_FIELD_ADDRESS ? record->type->source : NULL);
    }
}

static void
add_info (Collector *self, const ThrRecord *record)
{
  g_autoptr (GString) info = g_string_new (NULL);

  thr_record_append_info (record, info);
  if (record->data == NULL)
    add (self, _ ("Info"), "%s", _ ("The file has changed, and no longer holds this event"));
  else if (info->len > 0)
    add_text (self, thr_text_from_string (_ ("Info")), thr_text_from_buffer (info));
}

static void
add_marker (Collector *self, const ThrRecord *record)
{
  ThrText text = thr_record_get_string (record, record->type->keys[THR_KEY_DETAIL]);
  ThrText name, fields, key;
  ThrValue value;

  if (thr_trace_get_entry_type (self->trace, self->entry) != record->type
      && thr_marker_split (text, &name, &fields))
    while (thr_marker_next_field (&fields, &key, &value))
      add_field (self, key, &value, NULL);
}

static void
add_frame (ThrText function, gboolean in_kernel, gpointer data)
{
  Collector *self = data;
  g_autofree char *number = g_strdup_printf ("%u", self->n_frames++);

  add_text (self, thr_text_from_string (number), function);
}

static gboolean
is_stack_event (const ThrEventType *type)
{
  return g_str_equal (type->name, "kernel_stack") || g_str_equal (type->name, "user_stack");
}

/* ftrace logs an event's stacks as events of their own, next in the same stream. */
static void
add_stack (Collector *self, const ThrRecord *record)
{
  const ThrEntries *entries = &self->trace->entries;
  ThrEntryId end = MIN ((guint64) self->entry + STACK_REACH, entries->length);
  const ThrEventType *previous = record->type;

  thr_record_foreach_frame (record, add_frame, self);
  if (self->n_frames > 0)
    return;

  for (ThrEntryId next = self->entry + 1; next < end; next++)
    if (entries->stream[next] == entries->stream[self->entry])
      {
        const ThrEventType *type = thr_trace_get_entry_type (self->trace, next);

        if (!is_stack_event (type) || type == previous || entries->task[next] != entries->task[self->entry]
            || (entries->detail[next] & THR_DETAIL_AFTER_GAP))
          break;
        thr_record_foreach_frame (thr_record_reader_read (self->reader, next), add_frame, self);
        previous = type;
      }
}

static void
add_named_pid (Collector *self, const char *label, const char *name, gint32 pid)
{
  if (name == NULL)
    add (self, label, "%d", pid);
  else if (pid <= 0)
    add (self, label, "%s", name);
  else
    add (self, label, "%s %d", name, pid);
}

/* Tables and lanes go by a thread's last name, and the list by the one that it had then. */
static void
add_other_names (Collector *self, const ThrTask *task, const char *shown)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *text = NULL;

  for (guint i = task->n_names; i-- > 0 && names->len < MAX_OTHER_NAMES;)
    if (!g_str_equal (task->names[i].name, shown)
        && !g_ptr_array_find_with_equal_func (names, task->names[i].name, g_str_equal, NULL))
      g_ptr_array_insert (names, 0, (gpointer) task->names[i].name);
  if (names->len == 0)
    return;

  g_ptr_array_add (names, NULL);
  text = g_strjoinv (", ", (char **) names->pdata);
  /* Translators: the names that a thread had earlier or later. */
  add (self, _ ("Also named"), "%s", text);
}

static void
add_task (Collector *self, const ThrRecord *record)
{
  const ThrTask *task = thr_trace_get_entry_task (self->trace, self->entry);
  const ThrProcess *process = task->process;
  ThrTime time = self->trace->entries.time[self->entry];

  add_named_pid (self, _ ("Thread"), thr_task_get_name_at (task, time), task->pid);
  add_other_names (self, task, thr_task_get_name_at (task, time));
  if (thr_task_is_real_time (task))
    /* Translators: the most urgent priority that the thread ever had. */
    add (self, _ ("Best priority"), _ ("%d (real-time)"), task->best_priority);
  if (process == NULL)
    return;

  add_named_pid (self, _ ("Process"), process->name, process->pid);
  if (process->parent_pid > 0)
    {
      ThrTaskId parent = thr_trace_find_task (self->trace, process->source, process->parent_pid, time);

      /* Translators: the parent process. */
      add_named_pid (self, _ ("Parent"),
                     parent != THR_TASK_NONE ? thr_task_get_name_at (&self->trace->tasks[parent], time)
                                             : NULL,
                     process->parent_pid);
    }
  if (process->command_line != NULL)
    add (self, _ ("Command"), "%s", process->command_line);
}

GArray *
thr_entry_facts_collect (ThrTrace *trace, ThrEntryId entry)
{
  static const struct
  {
    ThrFactSection section;
    void (*add) (Collector *self, const ThrRecord *record);
  } steps[] = {
    { THR_FACTS_EVENT, add_event },   { THR_FACTS_EVENT, add_info },  { THR_FACTS_FIELDS, add_fields },
    { THR_FACTS_MARKER, add_marker }, { THR_FACTS_STACK, add_stack }, { THR_FACTS_TASK, add_task },
  };
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  Collector self = { trace, entry, reader, g_array_new (FALSE, FALSE, sizeof (ThrFact)) };

  g_array_set_clear_func (self.facts, fact_clear);
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      self.section = steps[i].section;
      steps[i].add (&self, thr_record_reader_read (reader, entry));
    }
  return self.facts;
}
