/* Files have these events in no order, but mostly in long stretches that each are in order, such as a
 * thread's. So the records stay where they were written, and those runs are merged. */

#include "core/import/app/app-builder.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/numbering.h"
#include "core/base/order.h"

#include <glib/gi18n.h>

/* Past these, events share one type, and arguments are no fields. A program may put serial numbers in both.
 */
#define MAX_TYPES 8192
#define MAX_NAMINGS (4 * MAX_TYPES)
#define MAX_FIELDS 128
#define OTHER_TYPE "other"

#define MAX_ANCESTORS 100
#define EVENTS_PER_CALL 4096
#define PREFETCH_DISTANCE 128

/* In bytes, in tables that may be about to double. */
#define STRING_COST 64
#define TRACK_COST 256

/* Records that follow each other in the store and on one clock. While merging, what is left of them. */
typedef struct
{
  ThrTime time; /* on the timeline */
  ThrAppTime stamp;
  guint64 offset, end;
  guint64 reach; /* of its clock's present offset */
} Run;

ThrAppBuilder *
thr_app_builder_new (ThrBuilder *builder)
{
  ThrAppBuilder *self = g_new0 (ThrAppBuilder, 1);

  self->builder = builder;
  self->store = thr_app_store_new ();
  self->owns_store = TRUE;
  self->threads = thr_app_threads_new (builder);
  self->items = g_string_new (NULL);
  self->process_tracks = g_hash_table_new (thr_direct_hash, NULL);
  return self;
}

void
thr_app_builder_free (ThrAppBuilder *self)
{
  if (self->owns_store)
    thr_app_store_free (self->store);
  thr_app_threads_free (self->threads);
  g_string_free (self->items, TRUE);
  g_hash_table_unref (self->process_tracks);
  thr_stored_free (self->runs.data);
  thr_store_clear (&self->storage);
  g_free (self);
}

guint32
thr_app_builder_intern (ThrAppBuilder *self, ThrText text)
{
  guint32 n_known = thr_string_pool_count (self->store->strings);
  guint32 id = thr_string_pool_intern (self->store->strings, text);

  if (id == n_known)
    thr_builder_claim_memory (self->builder, STRING_COST + text.length);
  return id;
}

guint32
thr_app_builder_add_track (ThrAppBuilder *self)
{
  ThrAppTrack track = { THR_APP_OWN_TRACK, THR_APP_NONE, THR_APP_NONE, THR_APP_NONE,
                        .merge_key = THR_APP_NONE };

  thr_builder_claim_memory (self->builder, TRACK_COST);
  if (self->store->tracks->len <= THR_APP_MAX_TRACKS)
    g_array_append_val (self->store->tracks, track);
  return self->store->tracks->len - 1;
}

guint32
thr_app_builder_get_wide_track (ThrAppBuilder *self, guint32 thread)
{
  guint32 owner = thread != THR_APP_NONE ? thr_app_threads_get (self->threads, thread)->main_thread : thread;
  guint32 track = GPOINTER_TO_UINT (g_hash_table_lookup (self->process_tracks, GUINT_TO_POINTER (owner))) - 1;

  if (track == THR_APP_NONE)
    {
      track = thr_app_builder_add_track (self);
      thr_app_store_get_track (self->store, track)->kind = THR_APP_PROCESS_TRACK;
      thr_app_store_get_track (self->store, track)->thread = owner;
      g_hash_table_insert (self->process_tracks, GUINT_TO_POINTER (owner), GUINT_TO_POINTER (track + 1));
    }
  return track;
}

gboolean
thr_app_builder_add (ThrAppBuilder *self, const ThrAppEvent *event, ThrAppTime time, GError **error)
{
  ThrAppThread *thread = thr_app_threads_get (self->threads, event->thread);
  gboolean is_added;

  if (G_UNLIKELY (self->runs.length == 0 || time.clock != self->last_time.clock
                  || time.reading < self->last_time.reading))
    {
      thr_array_push (&self->runs, Run, &self->storage) = (Run){ 0, time, self->store->size };
      if (!thr_store_check (&self->storage, error))
        return FALSE;
      self->last_time = time;
    }
  if (G_UNLIKELY (!thread->has_events))
    thread->first_event = time;
  thread->has_events = TRUE;
  if (G_UNLIKELY (time.clock == NULL && time.reading < 0))
    thr_app_builder_put_number (self, THR_APP_TRUE_TIME, time.reading);

  is_added = thr_app_store_add (
      self->store, event, (guint64) time.reading - (guint64) self->last_time.reading, self->items, error);
  self->items->len = 0;
  self->last_time.reading = time.reading;
  self->n_events++;
  return is_added;
}

static ThrTime
take_as_it_is (ThrAppTime time, guint64 *reach)
{
  *reach = G_MAXUINT64;
  return time.reading;
}

ThrTime
thr_app_builder_find_start (const ThrAppBuilder *self)
{
  ThrTime start = THR_TIME_MAX;

  for (guint32 i = 0; i < self->runs.length; i++)
    start = MIN (start, ((const Run *) self->runs.data)[i].stamp.reading);
  return start;
}

/* Types */

typedef struct
{
  ThrAppBuilder *app;
  ThrNumbering namings; /* a category and a name */
  GPtrArray *by_naming;
  GHashTable *by_name;
  ThrEventType *other;
  ThrNumbering fields; /* a type, and the kind and key of an item */

  /* An end seldom has a name, so it gets the type of what seems to be open on its thread or track. */
  ThrNumbering places;
  GPtrArray *open; /* for each of those, a GPtrArray of types */
} Types;

static void
types_init (Types *self, ThrAppBuilder *app)
{
  *self = (Types){ app, .by_naming = g_ptr_array_new (),
                   .by_name = g_hash_table_new_full (thr_str_hash, g_str_equal, g_free, NULL),
                   .open = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref) };
  thr_numbering_init (&self->namings);
  thr_numbering_init (&self->fields);
  thr_numbering_init (&self->places);
}

static void
types_clear (Types *self)
{
  thr_numbering_clear (&self->namings);
  thr_numbering_clear (&self->fields);
  thr_numbering_clear (&self->places);
  g_ptr_array_unref (self->by_naming);
  g_hash_table_unref (self->by_name);
  g_ptr_array_unref (self->open);
}

static ThrEventType *
get_named_type (Types *self, const char *system, const char *name, GError **error)
{
  g_autoptr (ThrEventType) added = thr_event_type_new (system, name);
  g_autofree char *full_name = thr_event_type_format_name (added);
  ThrEventType *type = g_hash_table_lookup (self->by_name, full_name);

  if (type != NULL)
    return type;

  type = g_steal_pointer (&added);
  type->role = THR_ROLE_NONE;
  type->is_of_app = TRUE;
  thr_app_type_add_common_fields (type);
  if (!thr_builder_add_type (self->app->builder, type, error))
    return NULL;
  g_hash_table_insert (self->by_name, g_steal_pointer (&full_name), type);
  return type;
}

/* Its system is its first category. A slash there would pass for the start of its name. */
static ThrEventType *
make_type (Types *self, const ThrAppEvent *event, GError **error)
{
  ThrText categories = thr_app_store_get_string (self->app->store, event->category);
  ThrText first = thr_text_split (&categories, ',');
  g_autofree char *system = g_strdelimit (g_strndup (first.data, first.length), "/", '.');
  const char *name = thr_app_store_get_string (self->app->store, event->name).data;

  return get_named_type (self, *system != '\0' ? system : THR_APP_SYSTEM, *name != '\0' ? name : "unnamed",
                         error);
}

static ThrEventType *
find_type (Types *self, const ThrAppEvent *event, GError **error)
{
  guint32 number =
      thr_numbering_get (&self->namings, (guint64) (event->category + 1) << 32 | (event->name + 1));

  if (G_LIKELY (number < self->by_naming->len))
    return self->by_naming->pdata[number];

  if (number < MAX_NAMINGS && g_hash_table_size (self->by_name) < MAX_TYPES)
    {
      g_ptr_array_add (self->by_naming, make_type (self, event, error));
      return self->by_naming->pdata[number];
    }
  thr_numbering_forget_last (&self->namings);
  if (self->other == NULL)
    self->other = get_named_type (self, THR_APP_SYSTEM, OTHER_TYPE, error);
  return self->other;
}

static ThrEventType *
choose_type (Types *self, const ThrAppEvent *event, GError **error)
{
  ThrEventType *type = NULL;
  GPtrArray *open;
  guint32 place;

  if (event->phase != THR_APP_BEGIN && event->phase != THR_APP_END)
    return find_type (self, event, error);

  place = thr_numbering_get (&self->places,
                             event->track != THR_APP_NONE ? event->track : (guint64) 1 << 32 | event->thread);
  if (G_UNLIKELY (place == self->open->len))
    g_ptr_array_add (self->open, g_ptr_array_new ());
  open = self->open->pdata[place];

  if (event->phase == THR_APP_END && open->len > 0)
    type = open->pdata[--open->len];
  if (type == NULL || event->name != THR_APP_NONE)
    type = find_type (self, event, error);
  if (event->phase == THR_APP_BEGIN)
    g_ptr_array_add (open, type);
  return type;
}

static inline void
learn_field (Types *self, ThrEventType *type, const ThrAppItem *item)
{
  guint32 n_known = self->fields.length;

  if (item->kind <= THR_APP_CPU_DURATION && type->fields->len < MAX_FIELDS
      && thr_numbering_get (&self->fields, (guint64) type->id << 40 | (guint64) item->kind << 32 | item->key)
             == n_known)
    thr_app_type_add_field (type, self->app->store, item);
}

/* Merging */

typedef struct
{
  ThrAppBuilder *app;
  ThrAppClockFunc convert;
  Types types;
  Run *next_run, *runs_end; /* by their first events */
  GPtrArray *heap;          /* the runs that have begun */
  double bytes_per_event;
} Merge;

static void
merge_free (gpointer data)
{
  g_autofree Merge *self = data;

  types_clear (&self->types);
  g_ptr_array_unref (self->heap);
  g_clear_pointer (&self->app->runs.data, thr_stored_free);
}

static inline gboolean
precedes (const Run *a, const Run *b)
{
  return a->time != b->time ? a->time < b->time : a->offset < b->offset;
}

static int
compare_runs (gconstpointer a, gconstpointer b)
{
  return precedes (b, a) - precedes (a, b);
}

static void
heap_push (GPtrArray *heap, Run *run)
{
  guint place = heap->len;

  g_ptr_array_add (heap, run);
  for (; place > 0 && precedes (run, heap->pdata[(place - 1) / 2]); place = (place - 1) / 2)
    heap->pdata[place] = heap->pdata[(place - 1) / 2];
  heap->pdata[place] = run;
}

static inline void
heap_replace_first (GPtrArray *heap, Run *run)
{
  guint place = 0;

  for (guint child; (child = 2 * place + 1) < heap->len; place = child)
    {
      child += child + 1 < heap->len && precedes (heap->pdata[child + 1], heap->pdata[child]);
      if (!precedes (heap->pdata[child], run))
        break;
      heap->pdata[place] = heap->pdata[child];
    }
  heap->pdata[place] = run;
}

/* An event on a thread's track is that thread's, whoever wrote it. */
static gint32
find_logger (const Merge *self, ThrAppEvent *event)
{
  const ThrAppTrack *track =
      event->track != THR_APP_NONE ? thr_app_store_get_track (self->app->store, event->track) : NULL;

  if (track != NULL && track->kind == THR_APP_THREAD_TRACK)
    {
      event->thread = track->thread;
      event->track = THR_APP_NONE;
    }
  if (event->thread != THR_APP_NONE)
    return thr_app_threads_get (self->app->threads, event->thread)->key;
  return track != NULL && track->task_key != 0 ? track->task_key : THR_PID_UNKNOWN;
}

static inline void
move_time_on (const Merge *self, Run *run, guint64 delay)
{
  ThrTime time = (ThrTime) ((guint64) run->time + delay);

  run->stamp.reading = (ThrTime) ((guint64) run->stamp.reading + delay);
  if (G_LIKELY (delay < run->reach))
    run->reach -= delay;
  else
    time = self->convert (run->stamp, &run->reach);
  run->time = time;
}

/* Adds the first event of @run, and moves that on. */
static gboolean
add_event (Merge *self, ThrStreamWriter *stream, Run *run, GError **error)
{
  const ThrAppStore *store = self->app->store;
  ThrRecord record = { run->time };
  guint64 next = thr_app_store_read (store, run->offset, &record);
  ThrAppEvent event = thr_app_record_unpack (&record);
  gint32 logger = find_logger (self, &event);
  ThrEventType *type = choose_type (&self->types, &event, error);
  ThrAppItem item;

  if (type == NULL)
    return FALSE;
  while (thr_app_items_next (&event.items, store, &item))
    {
      learn_field (&self->types, type, &item);
      if (item.kind == THR_APP_DURATION)
        thr_builder_extend (self->app->builder, run->time + item.value.as_signed);
    }
  record.type = type;
  thr_stream_writer_add (stream, &record, logger, run->offset);

  run->offset = next;
  __builtin_prefetch ((const guint8 *) store->records.data + next + PREFETCH_DISTANCE);
  if (next < run->end)
    move_time_on (self, run, thr_app_store_get_delay (store, next));
  return TRUE;
}

static ThrProducerStatus
produce (ThrStreamWriter *stream, gpointer data, GError **error)
{
  Merge *self = data;
  GPtrArray *heap = self->heap;

  thr_builder_advance (self->app->builder, (guint64) (self->bytes_per_event * EVENTS_PER_CALL));
  for (guint i = 0; i < EVENTS_PER_CALL; i++)
    {
      Run *run;

      if (self->next_run < self->runs_end && (heap->len == 0 || precedes (self->next_run, heap->pdata[0])))
        heap_push (heap, self->next_run++);
      if (heap->len == 0)
        return THR_PRODUCER_DONE;

      run = heap->pdata[0];
      if (!add_event (self, stream, run, error))
        return THR_PRODUCER_FAILED;
      heap_replace_first (heap, run->offset < run->end ? run : heap->pdata[--heap->len]);
    }
  return THR_PRODUCER_MORE;
}

static void
sort_runs (ThrAppBuilder *self, ThrAppClockFunc convert)
{
  Run *runs = self->runs.data;

  for (guint32 i = 0; i < self->runs.length; i++)
    {
      runs[i].time = convert (runs[i].stamp, &runs[i].reach);
      runs[i].end = i + 1 < self->runs.length ? runs[i + 1].offset : self->store->size;
    }
  qsort (runs, self->runs.length, sizeof *runs, compare_runs);
}

/* A track belongs to its nearest ancestor that is a thread's or a process's. */
static void
find_owners (ThrAppBuilder *self)
{
  for (guint32 i = 0; i < self->store->tracks->len; i++)
    {
      ThrAppTrack *track = thr_app_store_get_track (self->store, i);
      const ThrAppTrack *top = track;
      guint n_ancestors = 0;

      while (top->parent != THR_APP_NONE && top->kind == THR_APP_OWN_TRACK && n_ancestors++ < MAX_ANCESTORS)
        top = thr_app_store_get_track (self->store, top->parent);
      if (n_ancestors > MAX_ANCESTORS || track->kind != THR_APP_OWN_TRACK)
        track->parent = THR_APP_NONE;
      if (top->thread != THR_APP_NONE)
        track->task_key = thr_app_threads_get (self->threads, top->thread)->key;
    }
}

gboolean
thr_app_builder_start (ThrAppBuilder *self, ThrAppClockFunc convert, guint64 n_progress_bytes, GError **error)
{
  ThrSource *source = thr_builder_get_source (self->builder);
  ThrStreamWriter *stream;
  Merge *merge;

  convert = convert != NULL ? convert : take_as_it_is;
  if (self->store->tracks->len > THR_APP_MAX_TRACKS)
    return thr_fail (error, THR_ERROR_LIMIT, _ ("It has more than %u tracks"), THR_APP_MAX_TRACKS);
  if (!thr_app_threads_report (self->threads, self->store, convert, !source->machine->lacks_kernel, error))
    return FALSE;
  if (self->n_events == 0)
    return TRUE;

  thr_source_take_app_store (source, self->store);
  self->owns_store = FALSE;
  thr_string_pool_seal (self->store->strings);
  find_owners (self);
  sort_runs (self, convert);

  stream = thr_builder_add_stream_without_cpu (self->builder, NULL, error);
  if (stream == NULL)
    return FALSE;
  merge = g_new (Merge, 1);
  *merge = (Merge){ self,
                    convert,
                    .next_run = self->runs.data,
                    .runs_end = (Run *) self->runs.data + self->runs.length,
                    .heap = g_ptr_array_new (),
                    .bytes_per_event = (double) n_progress_bytes / (double) self->n_events };
  types_init (&merge->types, self);
  thr_stream_writer_set_producer (stream, produce, merge, merge_free);
  return TRUE;
}
