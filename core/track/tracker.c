/* What all trackers share: their builders, their names, and the cutting of slices. */

#include "core/track/tracker.h"

ThrTracker *
thr_tracker_new (const ThrTrackerClass *class, ThrTrace *trace, const GArray *losses)
{
  ThrTracker *self = g_malloc0 (MAX (class->size, sizeof (ThrTracker)));

  self->trace = trace;
  self->losses = losses;
  self->scratch = g_string_new (NULL);
  self->name_ids = thr_string_pool_new ();
  self->names = g_ptr_array_new_with_free_func (g_free);
  self->slice_builders = g_ptr_array_new ();
  self->watched = g_new0 (GPtrArray *, trace->n_buffers);
  self->key = g_string_new (NULL);
  self->counter_ids = thr_string_pool_new ();
  self->counter_builders = g_ptr_array_new ();
  self->counter_names = thr_string_pool_new ();

  for (guint i = 0; i < trace->n_buffers; i++)
    self->watched[i] = g_ptr_array_new ();
  return self;
}

static void
tracker_free (ThrTracker *self)
{
  for (guint i = 0; i < self->trace->n_buffers; i++)
    g_ptr_array_unref (self->watched[i]);
  for (guint kind = 0; kind < G_N_ELEMENTS (self->nested); kind++)
    g_free (self->nested[kind]);

  g_string_free (self->scratch, TRUE);
  thr_string_pool_free (self->name_ids);
  g_ptr_array_unref (self->names);
  g_ptr_array_unref (self->slice_builders);
  g_free (self->watched);
  g_string_free (self->key, TRUE);
  thr_string_pool_free (self->counter_ids);
  g_ptr_array_unref (self->counter_builders);
  thr_string_pool_free (self->counter_names);
  g_free (self);
}

static gboolean
belongs_to_cpu (ThrSliceKind kind)
{
  return kind == THR_SLICE_IRQ || kind == THR_SLICE_SOFTIRQ;
}

/* Whether the slices' owner stayed on a CPU that lost nothing, from its last event on. */
static gboolean
was_clear_of_loss (const ThrTrace *trace, const ThrSliceBuilder *builder, const ThrLoss *loss)
{
  ThrCpuId cpu = thr_trace_get_entry_cpu (trace, builder->last_entry);
  const ThrCpuRuns *runs = &trace->cpus[cpu].runs;

  if (cpu == trace->streams[loss->stream].cpu)
    return FALSE;
  return builder->owner.kind == THR_OWNER_CPU
         || thr_cpu_runs_count_before (runs, builder->last_entry + 1)
                == thr_cpu_runs_count_before (runs, loss->after);
}

void
thr_tracker_cross_loss (ThrTracker *self, const ThrLoss *loss)
{
  GPtrArray *watched = self->watched[self->trace->streams[loss->stream].buffer];

  /* Only a few for each CPU stay watched, so many losses and threads are not quadratic. */
  for (guint i = watched->len; i-- > 0;)
    {
      ThrSliceBuilder *builder = g_ptr_array_index (watched, i);

      if (builder->stack->len > 0 && was_clear_of_loss (self->trace, builder, loss))
        continue;

      thr_slice_builder_cut (builder, 0, thr_loss_get_last_known (loss, builder->last_entry));
      builder->is_watched = FALSE;
      g_ptr_array_remove_index_fast (watched, i);
    }
}

/* A thread's last calls, such as exit_group, never return. */
static void
cut_at_deaths (ThrTracker *self, ThrSliceBuilder **by_slot)
{
  const ThrTrace *trace = self->trace;

  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    if (G_UNLIKELY ((thr_trace_get_entry_detail (trace, entry) & THR_DETAIL_VALUE_MASK) == THR_LEAVE_DEAD)
        && thr_trace_get_entry_type (self->trace, entry)->role == THR_ROLE_SWITCH)
      {
        ThrSliceBuilder *builder = by_slot[thr_tracker_get_slot (self, entry)];

        if (builder != NULL && builder->last_entry < entry)
          thr_slice_builder_cut (builder, 0, entry);
      }
}

void
thr_tracker_finish (ThrTracker *self, GPtrArray *slices, GPtrArray *counters)
{
  for (ThrSliceKind kind = THR_SLICE_MARKER; kind < G_N_ELEMENTS (self->nested); kind++)
    if (self->nested[kind] != NULL)
      cut_at_deaths (self, self->nested[kind]);

  /* Each builder is freed at once, so that its memory serves for the next track. */
  for (guint i = 0; i < self->slice_builders->len; i++)
    {
      ThrSliceBuilder *builder = g_ptr_array_index (self->slice_builders, i);
      ThrSliceTrack *track = thr_slice_builder_finish (builder, self->names);

      thr_slice_builder_free (builder);
      if (track != NULL)
        g_ptr_array_add (slices, track);
    }
  for (guint i = 0; i < self->counter_builders->len; i++)
    {
      ThrCounterBuilder *builder = g_ptr_array_index (self->counter_builders, i);
      ThrCounter *counter = thr_counter_builder_finish (builder);

      thr_counter_builder_free (builder);
      if (counter != NULL)
        g_ptr_array_add (counters, counter);
    }
  tracker_free (self);
}

guint32
thr_tracker_get_name_id (ThrTracker *self, ThrText name)
{
  guint32 id = thr_string_pool_intern (self->name_ids, name);

  if (id == self->names->len)
    g_ptr_array_add (self->names, thr_text_to_printable (name));
  return id;
}

ThrText
thr_tracker_format_numbered (ThrTracker *self, const char *word, gint64 number)
{
  g_string_assign (self->scratch, word);
  if (number != THR_NUMBER_UNKNOWN)
    thr_string_append_signed (g_string_append_c (self->scratch, ' '), number);
  return thr_text_from_buffer (self->scratch);
}

static ThrSliceBuilder *
add_slice_builder (ThrTracker *self, ThrSliceKind kind, const ThrOwner *owner, char *name)
{
  ThrSliceBuilder *builder = thr_slice_builder_new (self->trace, kind, owner, name);

  g_ptr_array_add (self->slice_builders, builder);
  return builder;
}

ThrSliceBuilder *
thr_tracker_add_slices (ThrTracker *self, ThrSliceKind kind, const ThrOwner *owner, ThrText name)
{
  return add_slice_builder (self, kind, owner, thr_text_to_printable (name));
}

guint32
thr_tracker_count_slots (const ThrTracker *self)
{
  return self->trace->n_cpus + self->trace->n_tasks;
}

guint32
thr_tracker_get_slot (const ThrTracker *self, ThrEntryId entry)
{
  const ThrTrace *trace = self->trace;

  if (G_UNLIKELY (thr_trace_get_entry_task (trace, entry)->pid == THR_PID_UNKNOWN))
    return thr_trace_get_entry_cpu (trace, entry);
  return trace->n_cpus + thr_trace_get_entry_task_id (trace, entry);
}

ThrSliceBuilder *
thr_tracker_get_slices (ThrTracker *self, ThrSliceKind kind, ThrEntryId entry)
{
  const ThrTrace *trace = self->trace;
  const ThrStream *stream = &trace->streams[thr_trace_get_entry_stream (trace, entry)];
  guint32 slot = belongs_to_cpu (kind) ? stream->cpu : thr_tracker_get_slot (self, entry);
  ThrSliceBuilder *builder;

  if (G_UNLIKELY (self->nested[kind] == NULL))
    self->nested[kind] = g_new0 (ThrSliceBuilder *, thr_tracker_count_slots (self));

  builder = self->nested[kind][slot];
  if (G_UNLIKELY (builder == NULL))
    {
      ThrOwner owner = slot < trace->n_cpus
                           ? thr_owner_for_cpu (trace, stream->source, trace->cpus[slot].number)
                           : thr_owner_for_thread (trace, slot - trace->n_cpus);

      builder = self->nested[kind][slot] = add_slice_builder (self, kind, &owner, NULL);
    }

  if (G_UNLIKELY (!builder->is_watched))
    {
      builder->is_watched = TRUE;
      g_ptr_array_add (self->watched[stream->buffer], builder);
    }
  return builder;
}

guint32
thr_tracker_identify (ThrTracker *self, ThrStringPool *ids, const ThrOwner *owner, ThrText key)
{
  const guint32 prefix[] = {
    owner->source->index << 8 | owner->kind,
    (guint32) owner->number,
    owner->process != NULL ? owner->process->main_thread : THR_TASK_NONE,
  };

  g_string_truncate (self->key, 0);
  thr_string_append (self->key, (ThrText){ (const char *) prefix, sizeof prefix });
  thr_string_append (self->key, key);
  return thr_string_pool_intern (ids, thr_text_from_buffer (self->key));
}

ThrCounterBuilder *
thr_tracker_get_counter (ThrTracker *self, ThrCounterKind kind, const ThrOwner *owner, ThrText key)
{
  guint32 id = thr_tracker_identify (self, self->counter_ids, owner, key);

  if (id == self->counter_builders->len)
    g_ptr_array_add (self->counter_builders, thr_counter_builder_new (self->trace, kind, owner));
  return g_ptr_array_index (self->counter_builders, id);
}

void
thr_tracker_name_counter (ThrTracker *self, ThrCounterBuilder *counter, ThrText name, ThrText distinction)
{
  guint32 n_names = thr_string_pool_count (self->counter_names);
  GString *string = g_string_new (NULL);

  thr_string_append_printable (string, name);
  if (thr_tracker_identify (self, self->counter_names, &counter->owner, name) < n_names)
    {
      g_string_append (string, " (");
      thr_string_append_printable (string, distinction);
      g_string_append_c (string, ')');
    }
  counter->name = g_string_free (string, FALSE);
}

ThrText
thr_event_get_text (const ThrEvent *self, guint index, GString *scratch)
{
  ThrValue value = thr_event_get_value (self, index);

  if (value.kind == THR_VALUE_STRING)
    return value.as_string;

  g_string_truncate (scratch, 0);
  thr_value_append (&value, scratch);
  return thr_text_from_buffer (scratch);
}
