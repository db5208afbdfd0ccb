/* Collects the stacks that entries carry: samples and stack events. */

#include "core/model/record-reader.h"
#include "core/query/flame/collector.h"

typedef struct
{
  ThrFlameCollector *collector;
  ThrRecordReader *records;
  GArray *frames;      /* ThrFrameId, leaf first */
  guint8 *stack_kinds; /* ThrStackEventKind by ThrTypeId */
} Reader;

static Reader
reader_make (ThrFlameCollector *collector)
{
  const ThrTrace *trace = collector->trace;
  Reader self = { collector, thr_record_reader_new (collector->trace),
                  g_array_new (FALSE, FALSE, sizeof (ThrFrameId)), g_malloc0 (trace->types->len) };

  for (guint id = 0; id < trace->types->len; id++)
    self.stack_kinds[id] = thr_event_type_get_stack_kind (thr_trace_get_type (trace, id));
  return self;
}

static void
reader_clear (Reader *self)
{
  thr_record_reader_free (self->records);
  g_array_unref (self->frames);
  g_free (self->stack_kinds);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static void
push_frame (ThrText function, gboolean in_kernel, gpointer data)
{
  Reader *self = data;
  ThrFrameId frame = thr_call_tree_intern (self->collector->profile->tree, function,
                                           in_kernel ? THR_FRAME_KERNEL : THR_FRAME_USER);

  g_array_append_val (self->frames, frame);
}

/* Pushes the frames of @entry, after those that they call. */
static ThrSampleFacts
read_stack (Reader *self, ThrEntryId entry)
{
  const ThrRecord *record = thr_record_reader_read (self->records, entry);
  const ThrSourceClass *class = record->type->source->class;

  thr_record_foreach_frame (record, push_frame, self);
  if (record->data != NULL && class->describe_sample != NULL)
    return class->describe_sample (record);
  return (ThrSampleFacts){ 0 };
}

static void
add_stack (Reader *self, ThrEntryId entry, ThrText task_name, guint64 weight)
{
  ThrNodeId node = thr_flame_collector_enter_task (self->collector, entry, task_name);

  for (guint i = self->frames->len; i-- > 0;)
    node = thr_call_tree_descend (self->collector->profile->tree, node,
                                  g_array_index (self->frames, ThrFrameId, i));

  thr_flame_collector_add (self->collector, entry, node, weight);
  g_array_set_size (self->frames, 0);
}

void
thr_flame_collect_counted (ThrFlameCollector *self)
{
  const ThrEntries *entries = &self->trace->entries;
  const GPtrArray *sample_types = self->query.source->types;
  ThrEntryId end = thr_entries_find_time (entries, self->query.to);
  g_auto (Reader) reader = reader_make (self);
  g_autofree guint8 *is_sampled = g_malloc0 (self->trace->types->len);

  for (guint i = 0; sample_types != NULL && i < sample_types->len; i++)
    is_sampled[((const ThrEventType *) g_ptr_array_index (sample_types, i))->id] = TRUE;

  for (ThrEntryId entry = thr_entries_find_time (entries, self->query.from);
       entry < end && !thr_flame_collector_must_stop (self); entry++)
    {
      ThrTypeId type = entries->type[entry];
      gboolean is_wanted =
          sample_types != NULL ? is_sampled[type] : reader.stack_kinds[type] != THR_STACK_EVENT_NONE;

      if (is_wanted && thr_flame_collector_keeps (self, entry)
          && thr_flame_collector_clip (self, entries->time[entry], entries->time[entry] + 1) > 0)
        {
          ThrSampleFacts facts = read_stack (&reader, entry);

          add_stack (&reader, entry, facts.task_name, MAX (facts.period, 1));
        }
    }
}

/* The kernel logs an event's stacks straight after it, the kernel's before the user's. */
typedef struct
{
  ThrEntryId cause; /* a switch; THR_ENTRY_NONE if the task has logged anything else since */
  ThrEntryId stacks[2];
  guint n_stacks;
  guint32 counted_span; /* so that a switch that is in two buffers counts once */
} Sleeper;

static void
add_sleep (Reader *self, ThrTaskId task, Sleeper *sleeper)
{
  ThrFlameCollector *collector = self->collector;
  const ThrThreadStates *states = collector->query.tracks->states;
  guint32 index = thr_thread_states_find (states, task, collector->trace->entries.time[sleeper->cause]);
  ThrSampleFacts facts = { 0 };
  ThrThreadSpan span;
  ThrTime duration;

  if (index == THR_SPAN_NONE || index == sleeper->counted_span
      || !thr_flame_collector_keeps (collector, sleeper->cause))
    return;

  span = thr_thread_states_get (states, task, index);
  duration = thr_flame_collector_clip (collector, span.start, span.end);
  if (!thr_thread_state_is_asleep (span.state) || duration == 0)
    return;

  for (guint i = 0; i < sleeper->n_stacks; i++)
    facts = read_stack (self, sleeper->stacks[i]);
  add_stack (self, sleeper->stacks[0], facts.task_name, duration);
  sleeper->counted_span = index;
}

static void
finish_sleeper (Reader *self, ThrTaskId task, Sleeper *sleeper)
{
  if (sleeper->n_stacks > 0)
    add_sleep (self, task, sleeper);
  sleeper->cause = THR_ENTRY_NONE;
  sleeper->n_stacks = 0;
}

static gboolean
belongs_to_switch (const Reader *self, const Sleeper *sleeper, ThrEntryId entry)
{
  const ThrEntries *entries = &self->collector->trace->entries;
  ThrStackEventKind kind = self->stack_kinds[entries->type[entry]];

  return sleeper->cause != THR_ENTRY_NONE && kind != THR_STACK_EVENT_NONE
         && !(entries->detail[entry] & THR_DETAIL_AFTER_GAP)
         && (sleeper->n_stacks == 0
             || (sleeper->n_stacks == 1 && kind > self->stack_kinds[entries->type[sleeper->stacks[0]]]));
}

static void
follow (Reader *self, Sleeper *sleeper, ThrEntryId entry)
{
  const ThrTrace *trace = self->collector->trace;
  const ThrEventType *type = thr_trace_get_entry_type (trace, entry);

  if (belongs_to_switch (self, sleeper, entry))
    {
      sleeper->stacks[sleeper->n_stacks++] = entry;
      return;
    }

  finish_sleeper (self, trace->entries.task[entry], sleeper);
  if (type->role != THR_ROLE_SWITCH)
    return;

  sleeper->cause = entry;
  if (type->is_sample)
    sleeper->stacks[sleeper->n_stacks++] = entry;
}

/* A wait in the range may have begun at any time before it, and the stack of one that begins
 * just before its end comes after that. So this looks at the whole trace, but reads few payloads. */
void
thr_flame_collect_blocked (ThrFlameCollector *self)
{
  const ThrTrace *trace = self->trace;
  g_autofree Sleeper *sleepers = g_new (Sleeper, trace->n_tasks);
  g_auto (Reader) reader = reader_make (self);

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    sleepers[task] = (Sleeper){ .cause = THR_ENTRY_NONE, .counted_span = THR_SPAN_NONE };

  for (ThrEntryId entry = 0; entry < trace->entries.length && !thr_flame_collector_must_stop (self); entry++)
    follow (&reader, &sleepers[trace->entries.task[entry]], entry);

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    finish_sleeper (&reader, task, &sleepers[task]);
}
