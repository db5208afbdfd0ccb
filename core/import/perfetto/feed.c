/* Merges lists of events through a heap. A bundle is decoded only when its first event is
 * due, so the heap usually holds the three lists of one bundle. */

#include "core/import/perfetto/feed.h"

#include "core/base/memory.h"

#define EVENTS_PER_CALL 4096

/* Up to these, memory is not worth the time that a check takes. */
#define USUAL_BUNDLE_SIZE (1 << 20)
#define USUAL_HEAP_LENGTH 16

/* The most memory that decoding takes, when every few bytes are an event about a new task. */
#define COST_PER_BYTE 32

/* A list, and how far it has been taken. */
typedef struct
{
  ThrTime time;  /* of `next` */
  guint64 order; /* at equal times */
  const ThrPerfettoEvent *next, *end;
  ThrPerfettoEvent *events;
} Run;

struct _ThrPerfettoFeed
{
  const ThrPerfettoFeedContext *context;
  GArray *bundles;
  guint n_decoded;
  gboolean ends_with_gap;
  ThrPerfettoDecoder decoder;
  GString *buffer;
  GArray *heap; /* Run, earliest first */

  guint32 running;                     /* the mention of the task on the CPU, if it is known */
  ThrTime previous_time;               /* -1 before the first event */
  ThrTime skipped_from, skipped_until; /* see ThrPerfettoStretch */
};

ThrPerfettoFeed *
thr_perfetto_feed_new (const ThrPerfettoFeedContext *context,
                       GArray *bundles,
                       ThrPerfettoStore *store,
                       gboolean ends_with_gap)
{
  ThrPerfettoFeed *self = g_new (ThrPerfettoFeed, 1);

  *self = (ThrPerfettoFeed){
    .context = context,
    .bundles = bundles,
    .ends_with_gap = ends_with_gap,
    .buffer = g_string_new (NULL),
    .heap = g_array_new (FALSE, FALSE, sizeof (Run)),
    .running = THR_PERFETTO_MENTION_NONE,
    .previous_time = -1,
    .skipped_until = -1,
  };
  thr_perfetto_decoder_init (&self->decoder, context->schemas, store);
  return self;
}

void
thr_perfetto_feed_free (ThrPerfettoFeed *self)
{
  for (guint i = 0; i < self->heap->len; i++)
    g_free (g_array_index (self->heap, Run, i).events);
  g_array_unref (self->heap);
  g_string_free (self->buffer, TRUE);
  thr_perfetto_decoder_clear (&self->decoder);
  g_free (self);
}

ThrPerfettoDamage
thr_perfetto_feed_get_damage (const ThrPerfettoFeed *self)
{
  return self->decoder.damage;
}

static inline gboolean
run_precedes (const Run *a, const Run *b)
{
  return a->time < b->time || (a->time == b->time && a->order < b->order);
}

static void
heap_push (GArray *heap, Run run)
{
  Run *runs = &g_array_index (g_array_append_val (heap, run), Run, 0);
  guint hole = heap->len - 1;

  for (; hole > 0 && run_precedes (&run, &runs[(hole - 1) / 2]); hole = (hole - 1) / 2)
    runs[hole] = runs[(hole - 1) / 2];
  runs[hole] = run;
}

static inline void
heap_replace_first (GArray *heap, Run run)
{
  Run *runs = &g_array_index (heap, Run, 0);
  guint hole = 0;

  for (guint child = 1; child < heap->len; child = 2 * hole + 1)
    {
      child += child + 1 < heap->len && run_precedes (&runs[child + 1], &runs[child]);
      if (!run_precedes (&runs[child], &run))
        break;
      runs[hole] = runs[child];
      hole = child;
    }
  runs[hole] = run;
}

/* Moves past the earliest event. */
static inline void
heap_advance (GArray *heap)
{
  Run run = g_array_index (heap, Run, 0);

  if (G_LIKELY (++run.next < run.end))
    run.time = run.next->time;
  else
    {
      g_free (run.events);
      run = g_array_index (heap, Run, heap->len - 1);
      if (g_array_set_size (heap, heap->len - 1)->len == 0)
        return;
    }
  heap_replace_first (heap, run);
}

static guint64
get_order (const ThrPerfettoBundle *bundle, ThrPerfettoListKind kind)
{
  return (guint64) bundle->position << 32 | kind;
}

static ThrPerfettoListKind
run_get_kind (const Run *run)
{
  return (guint32) run->order;
}

static void
add_gap (ThrPerfettoFeed *self, ThrStreamWriter *stream)
{
  thr_stream_writer_add_gap (stream, 0);
  self->running = THR_PERFETTO_MENTION_NONE;
}

static gboolean
decode (ThrPerfettoFeed *self, const ThrPerfettoBundle *bundle, ThrPerfettoList *lists, GError **error)
{
  const ThrPerfettoFeedContext *context = self->context;
  const ThrPerfettoMentions *mentions = self->decoder.store->mentions;
  gsize size_before = thr_perfetto_mentions_get_size (mentions);

  if ((bundle->extent.size > USUAL_BUNDLE_SIZE
       && !thr_memory_check (COST_PER_BYTE * (guint64) bundle->extent.size, error))
      || !thr_perfetto_decoder_run (&self->decoder, bundle,
                                    thr_perfetto_extent_load (&bundle->extent, context->input, self->buffer),
                                    lists, error))
    return FALSE;

  thr_builder_claim_memory (context->builder, thr_perfetto_mentions_get_size (mentions) - size_before);
  return TRUE;
}

/* Call it with the bundle's lists, so that a stretch ends with its events at the latest. */
static void
note_skipped (ThrPerfettoFeed *self, const ThrPerfettoBundle *bundle, const ThrPerfettoList *lists)
{
  const ThrPerfettoClock *clock = bundle->first.clock;
  ThrTime from = thr_perfetto_stamp_convert ((ThrPerfettoStamp){ clock, bundle->skipped.from });
  ThrTime until = 0;

  if (bundle->skipped.until != G_MAXUINT64)
    until = thr_perfetto_stamp_convert ((ThrPerfettoStamp){ clock, bundle->skipped.until });
  else
    for (ThrPerfettoListKind kind = 0; kind < THR_PERFETTO_N_LISTS; kind++)
      if (lists[kind].length > 0)
        until = MAX (until, lists[kind].events[lists[kind].length - 1].time);

  self->skipped_from = self->previous_time < self->skipped_until ? MIN (self->skipped_from, from) : from;
  self->skipped_until = MAX (self->skipped_until, until);
}

static gboolean
decode_next_bundle (ThrPerfettoFeed *self, ThrStreamWriter *stream, GError **error)
{
  ThrPerfettoBundle *bundle = &g_array_index (self->bundles, ThrPerfettoBundle, self->n_decoded++);
  ThrPerfettoList lists[THR_PERFETTO_N_LISTS] = { 0 };
  gboolean success = decode (self, bundle, lists, error);

  if (bundle->skipped.until != 0)
    note_skipped (self, bundle, lists);

  for (ThrPerfettoListKind kind = 0; kind < THR_PERFETTO_N_LISTS; kind++)
    {
      ThrPerfettoEvent *events = lists[kind].events;

      if (lists[kind].length > 0)
        heap_push (self->heap, (Run){ events->time, get_order (bundle, kind), events,
                                      events + lists[kind].length, events });
      else
        g_free (events);
    }

  /* Bundles that overlap in time pile up. */
  if (self->heap->len > USUAL_HEAP_LENGTH)
    thr_builder_claim_memory (self->context->builder, COST_PER_BYTE * (guint64) bundle->extent.size);

  if (bundle->follows_gap)
    add_gap (self, stream);
  thr_builder_advance (self->context->builder,
                       (guint64) (bundle->extent.size * self->context->progress_per_byte));
  thr_perfetto_bundle_clear (bundle);
  return success;
}

static inline gboolean
next_bundle_is_due (const ThrPerfettoFeed *self)
{
  const ThrPerfettoBundle *bundle;

  if (self->n_decoded == self->bundles->len)
    return FALSE;

  bundle = &g_array_index (self->bundles, ThrPerfettoBundle, self->n_decoded);
  return self->heap->len == 0
         || run_precedes (&(Run){ bundle->start, get_order (bundle, 0) },
                          &g_array_index (self->heap, Run, 0));
}

static inline gint32
get_pid (const ThrPerfettoFeed *self, guint32 mention, gint32 fallback)
{
  return mention != THR_PERFETTO_MENTION_NONE
             ? thr_perfetto_mentions_get (self->decoder.store->mentions, mention)->pid
             : fallback;
}

/* So that the switch away from a task that has renamed itself gives the new name. */
static void
follow_rename (ThrPerfettoFeed *self, const ThrRecord *record, gint32 pid)
{
  ThrPerfettoMentions *mentions = self->decoder.store->mentions;
  const ThrPerfettoMention *task;

  if (self->running == THR_PERFETTO_MENTION_NONE)
    return;

  task = thr_perfetto_mentions_get (mentions, self->running);
  if (thr_record_get_int (record, record->type->keys[THR_KEY_SUBJECT_PID], pid) == task->pid)
    self->running =
        thr_perfetto_mentions_add (mentions, task->pid, task->priority, 0,
                                   thr_record_get_string (record, record->type->keys[THR_KEY_SUBJECT_NAME]));
}

static inline void
emit (ThrPerfettoFeed *self, ThrStreamWriter *stream, ThrPerfettoEvent event, ThrPerfettoListKind kind)
{
  ThrRecord record = { .time = event.time, .type = event.type };
  gboolean is_switch = thr_perfetto_record_get_schema (&record)->layout == THR_PERFETTO_LAYOUT_SWITCH;
  ThrTime recording_start = self->context->recording_start;
  ThrPerfettoSchedulingRecord space;

  /* Nothing was recorded between what was left in the kernel's buffer and the start. */
  if (G_UNLIKELY (self->previous_time < recording_start && self->previous_time >= 0
                  && event.time >= recording_start))
    add_gap (self, stream);
  if (G_UNLIKELY (self->previous_time < self->skipped_until && event.time > self->skipped_from))
    add_gap (self, stream);
  self->previous_time = event.time;

  if (kind != THR_PERFETTO_FULL_EVENTS)
    event.pid = get_pid (self, self->running, THR_PID_UNKNOWN);
  else if (is_switch)
    event.pid = get_pid (self, thr_perfetto_switch_get_previous (event.locator), event.pid);

  if (kind == THR_PERFETTO_COMPACT_SWITCHES)
    event.locator =
        thr_perfetto_switch_make_locator (self->running, thr_perfetto_switch_get_next (event.locator));
  thr_perfetto_store_read (self->decoder.store, event.locator, &space, &record);

  /* A restored name is no evidence: another task may have changed it meanwhile. */
  if (kind == THR_PERFETTO_COMPACT_SWITCHES)
    memset (space.as_switch.previous.name, 0, sizeof space.as_switch.previous.name);
  thr_stream_writer_add (stream, &record, event.pid, event.locator);

  if (is_switch)
    self->running = thr_perfetto_switch_get_next (event.locator);
  else if (G_UNLIKELY (event.type->role == THR_ROLE_RENAME))
    follow_rename (self, &record, event.pid);
}

ThrProducerStatus
thr_perfetto_feed_produce (ThrStreamWriter *stream, gpointer data, GError **error)
{
  ThrPerfettoFeed *self = data;

  for (guint i = 0; i < EVENTS_PER_CALL; i++)
    if (G_UNLIKELY (next_bundle_is_due (self)))
      return decode_next_bundle (self, stream, error) ? THR_PRODUCER_MORE : THR_PRODUCER_FAILED;
    else if (G_LIKELY (self->heap->len > 0))
      {
        const Run *run = &g_array_index (self->heap, Run, 0);

        emit (self, stream, *run->next, run_get_kind (run));
        heap_advance (self->heap);
      }
    else
      {
        if (self->ends_with_gap)
          add_gap (self, stream);
        return THR_PRODUCER_DONE;
      }
  return THR_PRODUCER_MORE;
}
