/* What all trackers share: the delivery of events, their builders and names, and the cutting of slices. */

#include "core/track/tracker.h"

#include "core/base/memory.h"

typedef struct
{
  const ThrTrackClass *class;
  ThrSliceBuilder **by_slot;
} Nested;

typedef struct
{
  ThrSliceHandle from, to;
} Flow;

static ThrTracker *
tracker_new (const ThrTrackerClass *class, ThrTrace *trace, const GArray *losses)
{
  ThrTracker *self = g_malloc0 (MAX (class->size, sizeof (ThrTracker)));

  self->trace = trace;
  self->losses = losses;
  self->scratch = g_string_new (NULL);
  self->names = thr_string_pool_new ();
  self->tones = g_array_new (FALSE, TRUE, sizeof (guint8));
  self->slice_builders = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_slice_builder_free);
  self->flows = g_array_new (FALSE, FALSE, sizeof (Flow));
  self->nested = g_array_new (FALSE, FALSE, sizeof (Nested));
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
  for (guint i = 0; i < self->nested->len; i++)
    g_free (g_array_index (self->nested, Nested, i).by_slot);

  g_string_free (self->scratch, TRUE);
  thr_string_pool_seal (self->names);
  thr_string_pool_unref (self->names);
  g_array_unref (self->tones);
  g_ptr_array_unref (self->slice_builders);
  g_array_unref (self->flows);
  g_array_unref (self->nested);
  g_free (self->watched);
  g_string_free (self->key, TRUE);
  thr_string_pool_unref (self->counter_ids);
  g_ptr_array_unref (self->counter_builders);
  thr_string_pool_unref (self->counter_names);
  thr_store_clear (&self->store);
  g_free (self);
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

/* Cuts the nested slices whose ends @loss may have held. It is called at the loss's end. */
static void
cross_loss (ThrTracker *self, const ThrLoss *loss)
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
  const ThrEntries *entries = &self->trace->entries;
  g_autofree guint8 *is_death = g_new (guint8, THR_BLOCK_LENGTH);
  g_autofree guint16 *places = g_new (guint16, THR_BLOCK_LENGTH);

  for (gsize index = 0; index < thr_entries_count_blocks (entries); index++)
    {
      ThrEntryBlock block = thr_entries_get_block (entries, index);

      for (guint code = 0; code < block.n_kinds; code++)
        is_death[code] = (block.kinds[code].detail & THR_DETAIL_VALUE_MASK) == THR_LEAVE_DEAD
                         && thr_trace_get_type (self->trace, block.kinds[code].type)->role == THR_ROLE_SWITCH;

      for (guint i = 0, n_deaths = thr_entry_block_select (&block, is_death, places); i < n_deaths; i++)
        {
          ThrEntryId entry = block.first + places[i];
          ThrSliceBuilder *builder = by_slot[thr_tracker_get_slot (self, entry)];

          if (builder != NULL && builder->last_entry < entry)
            thr_slice_builder_cut (builder, 0, entry);
        }
    }
}

/* A parent was added before its children, so it is finished by now. */
static void
finish_slices (ThrTracker *self, ThrSliceBuilder *builder, GPtrArray *slices)
{
  ThrSliceTrack *track = thr_slice_builder_finish (builder, self->names);

  if (track == NULL)
    return;

  for (const ThrSliceBuilder *above = builder->parent; above != NULL && track->parent == NULL;
       above = above->parent)
    track->parent = above->track;
  track->tones = g_array_ref (self->tones);
  g_ptr_array_add (slices, track);
}

static void
finish_tracks (ThrTracker *self, const ThrTrackerOutput *output)
{
  for (guint i = 0; i < self->nested->len; i++)
    {
      const Nested *nested = &g_array_index (self->nested, Nested, i);

      if (nested->class->placement == THR_IN_THREAD_LANE && nested->class->nests)
        cut_at_deaths (self, nested->by_slot);
    }

  for (guint i = 0; i < self->slice_builders->len; i++)
    finish_slices (self, g_ptr_array_index (self->slice_builders, i), output->slices);
  for (guint i = 0; i < self->flows->len; i++)
    {
      const Flow *flow = &g_array_index (self->flows, Flow, i);

      g_array_append_vals (
          output->flows,
          &(ThrFlow){ thr_slice_handle_resolve (flow->from), thr_slice_handle_resolve (flow->to) }, 1);
    }
  for (guint i = 0; i < self->counter_builders->len; i++)
    {
      ThrCounterBuilder *builder = g_ptr_array_index (self->counter_builders, i);
      ThrCounter *counter = thr_counter_builder_finish (builder);

      thr_counter_builder_free (builder);
      if (counter != NULL)
        g_ptr_array_add (output->counters, counter);
    }
}

/* Delivering events */

/* Slices and samples are in the store, but names and tracks are on the heap. An event that starts a track
 * takes about this much of that. */
#define BYTES_PER_EVENT 512
#define CHECK_STEP ((gsize) 32 << 20)

/* What the tables of names and tracks take for each when they double. */
#define BYTES_PER_ITEM 64

/* Where the events of one type go. */
typedef struct
{
  const ThrSubscription *subscription; /* NULL for nowhere */
  const ThrField *fields[THR_MAX_TRACKED_FIELDS];
} Route;

typedef struct
{
  ThrTracker *tracker;
  Route *routes; /* by ThrTypeId */
  ThrRecordReader *reader;
  guint next_loss;
  gsize unchecked; /* the most that events may have taken since the last check */
  GError *error;
} Run;

static const ThrField *
find_first_field (const ThrEventType *type, const char *choices)
{
  g_auto (GStrv) names = g_strsplit (choices, "|", -1);
  const ThrField *field = NULL;

  for (guint i = 0; names[i] != NULL && field == NULL; i++)
    field = thr_event_type_find_field (type, names[i]);
  return field;
}

static Route
find_route (const ThrSubscription *subscriptions, const ThrEventType *type)
{
  for (const ThrSubscription *subscription = subscriptions; subscription->event != NULL; subscription++)
    {
      Route route = { subscription };

      if (subscription->is_of_apps != type->is_of_app
          || !g_pattern_match_simple (subscription->event, type->name)
          || (subscription->required_field != NULL
              && thr_event_type_find_field (type, subscription->required_field) == NULL))
        continue;

      for (guint i = 0; i < THR_MAX_TRACKED_FIELDS && subscription->fields[i] != NULL; i++)
        route.fields[i] = find_first_field (type, subscription->fields[i]);
      return route;
    }
  return (Route){ NULL };
}

/* NULL if the trace has nothing for the tracker. */
static Route *
find_routes (const ThrTrackerClass *class, const ThrTrace *trace)
{
  g_autofree Route *routes = g_new0 (Route, trace->types->len);
  gboolean found = FALSE;

  for (guint id = 0; id < trace->types->len && class->subscriptions != NULL; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);

      if (type->n_entries > 0)
        routes[id] = find_route (class->subscriptions, type->recorded_as);
      found |= routes[id].subscription != NULL && !routes[id].subscription->is_secondary;
    }
  return found ? g_steal_pointer (&routes) : NULL;
}

/* Those that end at or before @entry. */
static void
cross_losses (Run *run, ThrEntryId entry)
{
  const GArray *losses = run->tracker->losses;

  while (run->next_loss < losses->len && g_array_index (losses, ThrLoss, run->next_loss).after <= entry)
    cross_loss (run->tracker, &g_array_index (losses, ThrLoss, run->next_loss++));
}

static gboolean
check_room (Run *run)
{
  ThrTracker *tracker = run->tracker;
  guint64 n_items = (guint64) thr_string_pool_count (tracker->names) + tracker->slice_builders->len
                    + tracker->counter_builders->len;

  run->unchecked = 0;
  return thr_store_check (&tracker->store, &run->error)
         && thr_memory_check (CHECK_STEP + n_items * BYTES_PER_ITEM, &run->error);
}

static gboolean
deliver (Run *run, const Route *route, ThrEntryId entry)
{
  const ThrTrace *trace = run->tracker->trace;
  ThrEvent event = {
    .entry = entry,
    .time = thr_trace_get_entry_time (trace, entry),
    .type = thr_trace_get_entry_type (trace, entry),
    .record = route->subscription->fields[0] != NULL ? thr_record_reader_read (run->reader, entry) : NULL,
    .fields = route->fields,
  };

  /* Its text may become a name, which is kept twice. */
  run->unchecked += BYTES_PER_EVENT + (event.record != NULL ? 2 * event.record->size : 0);
  if (G_UNLIKELY (run->unchecked >= CHECK_STEP) && !check_room (run))
    return FALSE;

  cross_losses (run, entry);
  route->subscription->handle (run->tracker, &event);

  return TRUE;
}

static gboolean
deliver_block (Run *run, ThrEntryBlock block, guint8 *is_wanted, guint16 *places)
{
  guint n_places;

  for (guint code = 0; code < block.n_kinds; code++)
    is_wanted[code] = run->routes[block.kinds[code].type].subscription != NULL;
  n_places = thr_entry_block_select (&block, is_wanted, places);

  for (guint i = 0; i < n_places; i++)
    if (!deliver (run, &run->routes[block.kinds[block.kind[places[i]]].type], block.first + places[i]))
      return FALSE;
  return TRUE;
}

/* Returns the steps of progress that it has reported. */
static guint
deliver_all (const ThrTrackerInput *self, Run *run)
{
  const ThrEntries *entries = &self->trace->entries;
  gsize n_blocks = thr_entries_count_blocks (entries);
  g_autofree guint8 *is_wanted = g_new (guint8, THR_BLOCK_LENGTH);
  g_autofree guint16 *places = g_new (guint16, THR_BLOCK_LENGTH);
  guint n_steps = 0;

  for (gsize index = 0; index < n_blocks; index++)
    {
      guint n_steps_at_end = (guint64) self->progress_share * (index + 1) / n_blocks;

      if (g_cancellable_is_cancelled (self->cancellable)
          || !deliver_block (run, thr_entries_get_block (entries, index), is_wanted, places))
        return n_steps;
      thr_progress_advance (self->progress, n_steps_at_end - n_steps);
      n_steps = n_steps_at_end;
    }
  cross_losses (run, entries->length);
  return n_steps;
}

gboolean
thr_tracker_run (const ThrTrackerClass *class,
                 const ThrTrackerInput *input,
                 const ThrTrackerOutput *output,
                 GError **error)
{
  g_autofree Route *routes = find_routes (class, input->trace);
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (input->trace);
  Run run = { tracker_new (class, input->trace, input->losses), routes, reader };
  guint n_steps = 0;

  if (class->start != NULL)
    class->start (run.tracker);
  if (routes != NULL)
    n_steps = deliver_all (input, &run);
  if (class->finish != NULL)
    class->finish (run.tracker);

  finish_tracks (run.tracker, output);
  if (class->link != NULL)
    class->link (run.tracker, output->flows);
  if (run.error == NULL)
    thr_store_check (&run.tracker->store, &run.error);
  tracker_free (run.tracker);
  thr_progress_advance (input->progress, input->progress_share - n_steps);

  if (run.error != NULL)
    g_propagate_error (error, run.error);
  return run.error == NULL;
}

/* For handlers */

guint32
thr_tracker_get_name_id (ThrTracker *self, ThrText name)
{
  g_autofree char *printable =
      thr_text_span_printable_ascii (name) < name.length ? thr_text_to_printable (name) : NULL;

  return thr_string_pool_intern (self->names, printable != NULL ? thr_text_from_string (printable) : name);
}

void
thr_tracker_set_tone (ThrTracker *self, guint32 name_id, ThrTone tone)
{
  g_array_set_size (self->tones, MAX (self->tones->len, name_id + 1));
  g_array_index (self->tones, guint8, name_id) = tone;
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
add_slice_builder (ThrTracker *self, const ThrTrackClass *class, const ThrOwner *owner, char *name)
{
  ThrSliceBuilder *builder = thr_slice_builder_new (self->trace, class, owner, name, &self->store);

  g_ptr_array_add (self->slice_builders, builder);
  return builder;
}

ThrSliceBuilder *
thr_tracker_add_slices (ThrTracker *self, const ThrTrackClass *class, const ThrOwner *owner, ThrText name)
{
  return add_slice_builder (self, class, owner, thr_text_to_printable (name));
}

ThrSliceBuilder *
thr_tracker_add_child (ThrTracker *self,
                       const ThrTrackClass *class,
                       const ThrSliceBuilder *parent,
                       ThrText name)
{
  g_autofree char *own = thr_text_to_printable (name);
  ThrSliceBuilder *child =
      add_slice_builder (self, class, &parent->owner,
                         parent->name != NULL ? g_strjoin (" / ", parent->name, own, NULL) : g_strdup (own));

  child->parent = parent;
  child->own_name_offset = strlen (child->name) - strlen (own);
  return child;
}

void
thr_tracker_add_flow (ThrTracker *self, ThrSliceHandle from, ThrSliceHandle to)
{
  g_array_append_vals (self->flows, &(Flow){ from, to }, 1);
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

  if (G_UNLIKELY (thr_trace_get_entry_task (trace, entry)->pid == THR_PID_UNKNOWN)
      && thr_trace_entry_has_cpu (trace, entry))
    return thr_trace_get_entry_cpu (trace, entry);
  return trace->n_cpus + thr_trace_get_entry_task_id (trace, entry);
}

static ThrSliceBuilder **
get_builders (ThrTracker *self, const ThrTrackClass *class)
{
  Nested added = { class };

  for (guint i = 0; i < self->nested->len; i++)
    if (g_array_index (self->nested, Nested, i).class == class)
      return g_array_index (self->nested, Nested, i).by_slot;

  added.by_slot = g_new0 (ThrSliceBuilder *, thr_tracker_count_slots (self));
  g_array_append_val (self->nested, added);
  return added.by_slot;
}

ThrSliceBuilder *
thr_tracker_get_slices (ThrTracker *self, const ThrTrackClass *class, ThrEntryId entry)
{
  const ThrTrace *trace = self->trace;
  const ThrStream *stream = &trace->streams[thr_trace_get_entry_stream (trace, entry)];
  guint32 slot = class->placement == THR_IN_CPU_LANE ? stream->cpu : thr_tracker_get_slot (self, entry);
  ThrSliceBuilder **by_slot = get_builders (self, class);
  ThrSliceBuilder *builder = by_slot[slot];

  if (G_UNLIKELY (builder == NULL))
    {
      ThrOwner owner = slot < trace->n_cpus
                           ? thr_owner_for_cpu (trace, stream->source, trace->cpus[slot].number)
                           : thr_owner_for_thread (trace, slot - trace->n_cpus);

      builder = by_slot[slot] = add_slice_builder (self, class, &owner, NULL);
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
    g_ptr_array_add (self->counter_builders,
                     thr_counter_builder_new (self->trace, kind, owner, &self->store));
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
