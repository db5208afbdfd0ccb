/* Resolves what depends on the packets before an event: its names, its track, its time and its sums. */

#include "core/import/perfetto/track-events.h"

#include "core/import/app/phases.h"
#include "core/import/perfetto/annotations.h"
#include "core/import/perfetto/descriptors.h"

#include <glib/gi18n.h>

#define NS_PER_US 1000

/* In bytes, in tables that may be about to double. */
#define SUM_COST 128

/* TrackEvent */
enum
{
  TIME_DELTA = 1,
  CPU_TIME_DELTA = 2,
  CATEGORY_IIDS = 3,
  ANNOTATIONS = 4,
  LEGACY = 6,
  TYPE = 9,
  NAME_IID = 10,
  TRACK = 11,
  EXTRA_INTEGERS = 12,
  ABSOLUTE_TIME = 16,
  ABSOLUTE_CPU_TIME = 17,
  CATEGORIES = 22,
  NAME = 23,
  INTEGER_VALUE = 30,
  EXTRA_INTEGER_TRACKS = 31,
  OLD_FLOWS = 36,
  OLD_LAST_FLOWS = 42,
  REAL_VALUE = 44,
  EXTRA_REAL_TRACKS = 45,
  EXTRA_REALS = 46,
  FLOWS = 47,
  LAST_FLOWS = 48,
  N_FIELDS = 64
};

enum
{
  LEGACY_NAME_IID = 1,
  LEGACY_PHASE,
  LEGACY_DURATION,
  LEGACY_CPU_DURATION,
  LEGACY_ID = 6,
  LEGACY_SCOPE,
  LEGACY_BIND_ID,
  LEGACY_LOCAL_ID = 10,
  LEGACY_GLOBAL_ID,
  LEGACY_BINDS_TO_ENCLOSING,
  LEGACY_FLOW_DIRECTION,
  LEGACY_EXTENT,
  LEGACY_PID = 18,
  LEGACY_TID,
  N_LEGACY_FIELDS
};

/* What a sequence adds to its track events. */
typedef struct
{
  guint32 thread;        /* that it described last */
  gint64 time, cpu_time; /* in microseconds, for old deltas */
  guint32 n_drops;

  /* What its defaults come to, as of so many changes. Chrome gives its CPU time with nearly every event. */
  guint32 n_changes;
  guint32 default_thread; /* if its default track is a thread's */
  guint32 cpu_time_sum;   /* if the first of its extra counters is that, and is incremental */
  gint64 cpu_time_unit;

  /* For a loss to be shown where it was. */
  gboolean has_events;
  guint32 last_track;
  ThrAppTime last_time;
} Writer;

/* Of an incremental counter on one sequence. */
typedef struct
{
  guint32 n_clears;
  guint64 integer;
  double real;
} Sum;

struct _ThrPerfettoTrackEvents
{
  ThrAppBuilder *app;
  ThrPerfettoClocks *clocks;
  ThrPerfettoDescriptors descriptors;
  GPtrArray *writers;
  ThrNumbering sum_keys;
  GArray *sums;
  GString *scratch, *json;
  guint64 n_left_out, n_losses;
};

/* One event while it is read. */
typedef struct
{
  ThrPerfettoTrackEvents *all;
  ThrPerfettoAnnotator annotator;
  Writer *writer;
  ThrText message;
  guint64 present, complex; /* a bit for each field; the latter if it is more than one number */
  guint64 *numbers;         /* the last of each that is present */
  ThrText name, legacy;
} Reading;

ThrPerfettoTrackEvents *
thr_perfetto_track_events_new (ThrAppBuilder *app, ThrPerfettoClocks *clocks)
{
  ThrPerfettoTrackEvents *self = g_new0 (ThrPerfettoTrackEvents, 1);

  self->app = app;
  self->clocks = clocks;
  self->writers = g_ptr_array_new_with_free_func (g_free);
  self->sums = g_array_new (FALSE, TRUE, sizeof (Sum));
  self->scratch = g_string_new (NULL);
  self->json = g_string_new (NULL);
  thr_perfetto_descriptors_init (&self->descriptors, app);
  thr_numbering_init (&self->sum_keys);
  return self;
}

void
thr_perfetto_track_events_free (ThrPerfettoTrackEvents *self)
{
  thr_perfetto_descriptors_clear (&self->descriptors);
  thr_numbering_clear (&self->sum_keys);
  g_ptr_array_unref (self->writers);
  g_array_unref (self->sums);
  g_string_free (self->scratch, TRUE);
  g_string_free (self->json, TRUE);
  g_free (self);
}

static Writer *
get_writer (ThrPerfettoTrackEvents *self, ThrPerfettoSequence *sequence)
{
  if (G_UNLIKELY (sequence->writer == NULL))
    {
      sequence->writer =
          g_memdup2 (&(Writer){ THR_APP_NONE, .default_thread = THR_APP_NONE, .cpu_time_sum = THR_APP_NONE },
                     sizeof (Writer));
      g_ptr_array_add (self->writers, sequence->writer);
    }
  return sequence->writer;
}

void
thr_perfetto_track_events_describe (ThrPerfettoTrackEvents *self,
                                    const ThrPerfettoPacket *packet,
                                    ThrPerfettoSequence *sequence)
{
  enum
  {
    THREAD = 4,
    REFERENCE_TIME = 6,
    REFERENCE_CPU_TIME = 7,
  };
  gboolean is_of_track = packet->kind == THR_PERFETTO_TRACK_DESCRIPTOR;
  ThrText of_thread = is_of_track ? thr_wire_find (packet->payload, THREAD).bytes : packet->payload;
  Writer *writer = get_writer (self, sequence);
  guint32 thread = THR_APP_NONE;

  /* It may describe what the defaults name. */
  sequence->n_changes++;
  if (packet->kind == THR_PERFETTO_PROCESS_DESCRIPTOR)
    thr_perfetto_descriptors_add_process (&self->descriptors, packet->payload);
  else
    thread = (is_of_track ? thr_perfetto_descriptors_add_track : thr_perfetto_descriptors_add_thread) (
        &self->descriptors, packet->payload, packet->writer_pid);
  if (thread == THR_APP_NONE)
    return;

  writer->thread = thread;
  writer->time = (gint64) thr_wire_find (of_thread, REFERENCE_TIME).value;
  writer->cpu_time = (gint64) thr_wire_find (of_thread, REFERENCE_CPU_TIME).value;
}

static inline gboolean
has (const Reading *self, guint number)
{
  return self->present >> number & 1;
}

/* Most repeated fields have one, which needs no second walk. */
static inline gboolean
has_one_number (const Reading *self, guint number)
{
  return (self->present & ~self->complex) >> number & 1;
}

static ThrWireNumbers
list_numbers (ThrText message, guint32 number, gboolean is_fixed)
{
  ThrWireNumbers numbers = thr_wire_numbers_make (message, number);

  numbers.is_fixed = is_fixed;
  return numbers;
}

/* Also puts its arguments. Returns FALSE if it is damaged. */
static inline gboolean
unpack (Reading *self)
{
  ThrWire wire = thr_wire_make (self->message);
  guint64 present = 0, complex = 0;
  ThrWireField field;

  while (thr_wire_next (&wire, &field))
    {
      guint64 bit = (guint64) (field.number < N_FIELDS) << field.number % N_FIELDS;

      complex |= field.type == THR_WIRE_BYTES ? bit : present & bit;
      present |= bit;
      if (bit != 0)
        self->numbers[field.number] = field.value;
      if (bit & thr_perfetto_argument_fields)
        thr_perfetto_annotator_put (&self->annotator, field.number, field.value, field.bytes);
      else if (field.number == NAME)
        self->name = field.bytes;
      else if (field.number == LEGACY)
        self->legacy = field.bytes;
    }
  self->present = present;
  self->complex = complex;
  return thr_wire_is_at_end (&wire);
}

static guint32
join_categories (const Reading *self)
{
  ThrWireNumbers iids = list_numbers (self->message, CATEGORY_IIDS, FALSE);
  ThrWire wire = thr_wire_make (self->message);
  GString *text = g_string_truncate (self->all->scratch, 0);
  guint64 iid;
  ThrText name;

  while (has (self, CATEGORY_IIDS) && text->len < THR_MAX_SYMBOL_LENGTH
         && thr_wire_numbers_next (&iids, &iid))
    thr_string_append (
        g_string_append_c (text, ','),
        thr_perfetto_sequence_find_text (self->annotator.sequence, THR_PERFETTO_CATEGORIES, iid));
  while (has (self, CATEGORIES) && text->len < THR_MAX_SYMBOL_LENGTH
         && thr_wire_next_bytes (&wire, CATEGORIES, &name))
    thr_string_append (g_string_append_c (text, ','), name);
  return thr_app_builder_intern_name (self->all->app, thr_text_skip (thr_text_from_buffer (text), 1));
}

static inline guint32
read_categories (const Reading *self)
{
  if (!has (self, CATEGORIES) && has_one_number (self, CATEGORY_IIDS))
    return thr_perfetto_annotator_intern (&self->annotator, THR_PERFETTO_CATEGORIES,
                                          self->numbers[CATEGORY_IIDS]);
  return has (self, CATEGORIES) || has (self, CATEGORY_IIDS) ? join_categories (self) : THR_APP_NONE;
}

static guint32
read_name (const Reading *self, const ThrWireField *legacy)
{
  if (has (self, NAME_IID) || (legacy != NULL && legacy[LEGACY_NAME_IID].number != 0))
    return thr_perfetto_annotator_intern (&self->annotator, THR_PERFETTO_EVENT_NAMES,
                                          has (self, NAME_IID) ? self->numbers[NAME_IID]
                                                               : legacy[LEGACY_NAME_IID].value);
  return has (self, NAME) ? thr_app_builder_intern_name (self->all->app, self->name) : THR_APP_NONE;
}

static void
read_old_times (const Reading *self, ThrPerfettoStamp *stamp)
{
  Writer *writer = self->writer;

  if (has (self, TIME_DELTA))
    writer->time = (gint64) ((guint64) writer->time + self->numbers[TIME_DELTA]);
  if (has (self, TIME_DELTA) || has (self, ABSOLUTE_TIME))
    *stamp = thr_perfetto_clocks_read (
        self->all->clocks, THR_PERFETTO_MONOTONIC,
        (has (self, TIME_DELTA) ? (guint64) writer->time : self->numbers[ABSOLUTE_TIME]) * NS_PER_US);

  if (has (self, CPU_TIME_DELTA))
    writer->cpu_time = (gint64) ((guint64) writer->cpu_time + self->numbers[CPU_TIME_DELTA]);
  if (has (self, CPU_TIME_DELTA) || has (self, ABSOLUTE_CPU_TIME))
    thr_app_builder_put_number (
        self->all->app, THR_APP_CPU_TIME,
        (gint64) ((has (self, CPU_TIME_DELTA) ? (guint64) writer->cpu_time : self->numbers[ABSOLUTE_CPU_TIME])
                  * NS_PER_US));
}

/* Counters */

static Sum *
get_sum (const Reading *self, const ThrPerfettoTrack *track)
{
  const ThrPerfettoSequence *sequence = self->annotator.sequence;
  ThrPerfettoTrackEvents *all = self->all;
  guint32 number = thr_numbering_get (&all->sum_keys, (guint64) track->track << 32 | sequence->id);
  Sum *sum;

  if (G_UNLIKELY (number == all->sums->len))
    {
      thr_builder_claim_memory (all->app->builder, SUM_COST);
      g_array_set_size (all->sums, number + 1);
    }
  sum = &g_array_index (all->sums, Sum, number);
  if (sum->n_clears != sequence->n_clears)
    *sum = (Sum){ sequence->n_clears };
  return sum;
}

static ThrValue
scale_value (const Reading *self, const ThrPerfettoTrack *track, guint64 bits, gboolean is_real)
{
  Sum own = { 0 }, *sum = track->is_incremental ? get_sum (self, track) : &own;

  if (is_real)
    sum->real += thr_wire_get_real (&(ThrWireField){ .value = bits }) * (double) track->multiplier;
  else
    sum->integer += bits * track->multiplier;
  if (is_real || sum->real != 0)
    return (ThrValue){ THR_VALUE_REAL, .as_real = sum->real + (double) (gint64) sum->integer };
  return (ThrValue){ THR_VALUE_SIGNED, .as_unsigned = sum->integer };
}

static ThrText
get_defaults (const ThrPerfettoSequence *sequence)
{
  GBytes *defaults = sequence->event_defaults;

  return defaults != NULL ? (ThrText){ g_bytes_get_data (defaults, NULL), g_bytes_get_size (defaults) }
                          : THR_TEXT ("");
}

static void
put_extra_values (const Reading *self, guint32 of_values, guint32 of_tracks)
{
  ThrWireNumbers uuids = list_numbers (
      has (self, of_tracks) ? self->message : get_defaults (self->annotator.sequence), of_tracks, FALSE);
  ThrWireNumbers values = list_numbers (self->message, of_values, of_values == EXTRA_REALS);
  guint64 uuid, bits;

  while (thr_wire_numbers_next (&values, &bits) && thr_wire_numbers_next (&uuids, &uuid))
    {
      const ThrPerfettoTrack *track = thr_perfetto_descriptors_find (&self->all->descriptors, uuid);
      ThrValue value = scale_value (self, track, bits, of_values == EXTRA_REALS);

      if (track->counter == THR_PERFETTO_CPU_TIME)
        thr_app_builder_put (self->all->app, THR_APP_CPU_TIME, 0, value);
      else if (track->counter != THR_PERFETTO_INSTRUCTIONS)
        thr_app_builder_put (self->all->app, THR_APP_SAMPLE, track->track, value);
    }
}

static void
resolve_defaults (const Reading *self)
{
  const ThrPerfettoSequence *sequence = self->annotator.sequence;
  ThrWireNumbers uuids = list_numbers (get_defaults (sequence), EXTRA_INTEGER_TRACKS, FALSE);
  ThrPerfettoDescriptors *descriptors = &self->all->descriptors;
  Writer *writer = self->writer;
  const ThrPerfettoTrack *counter;
  const ThrAppTrack *track;
  guint64 uuid;

  writer->n_changes = sequence->n_changes;
  writer->default_thread = writer->cpu_time_sum = THR_APP_NONE;
  if (sequence->default_track != 0)
    {
      track = thr_app_store_get_track (
          self->all->app->store, thr_perfetto_descriptors_find (descriptors, sequence->default_track)->track);
      writer->default_thread = track->kind == THR_APP_THREAD_TRACK ? track->thread : THR_APP_NONE;
    }
  if (thr_wire_numbers_next (&uuids, &uuid)
      && (counter = thr_perfetto_descriptors_find (descriptors, uuid))->is_incremental
      && counter->counter == THR_PERFETTO_CPU_TIME)
    {
      const Sum *sum = get_sum (self, counter);

      writer->cpu_time_sum = sum - (Sum *) self->all->sums->data;
      writer->cpu_time_unit = counter->multiplier;
    }
}

static inline void
put_extra_integers (const Reading *self)
{
  const Writer *writer = self->writer;

  if (G_LIKELY (writer->cpu_time_sum != THR_APP_NONE && has_one_number (self, EXTRA_INTEGERS)
                && !has (self, EXTRA_INTEGER_TRACKS)))
    thr_app_items_append_natural (self->all->app->items, THR_APP_CPU_TIME, 0,
                                  g_array_index (self->all->sums, Sum, writer->cpu_time_sum).integer +=
                                  self->numbers[EXTRA_INTEGERS] * writer->cpu_time_unit);
  else
    put_extra_values (self, EXTRA_INTEGERS, EXTRA_INTEGER_TRACKS);
}

static void
put_value (const Reading *self, const ThrPerfettoTrack *track, ThrAppEvent *event)
{
  gboolean is_real = has (self, REAL_VALUE);
  guint64 bits = is_real                     ? self->numbers[REAL_VALUE]
                 : has (self, INTEGER_VALUE) ? self->numbers[INTEGER_VALUE]
                                             : 0;

  thr_app_builder_put_argument (self->all->app, THR_TEXT ("value"), scale_value (self, track, bits, is_real));
  if (event->name == THR_APP_NONE)
    event->name = thr_app_store_get_track (self->all->app->store, track->track)->name;
}

/* Flows */

static void
put_flow (const Reading *self, ThrAppItemKind kind, guint64 id)
{
  thr_app_builder_put (self->all->app, kind, 0, (ThrValue){ THR_VALUE_UNSIGNED, .as_unsigned = id });
}

static void
put_flows (const Reading *self, guint32 number, ThrAppItemKind kind)
{
  ThrWireNumbers ids = list_numbers (self->message, number, number >= FLOWS);
  gboolean is_single = has_one_number (self, number);
  guint64 id = self->numbers[number];

  while (is_single || thr_wire_numbers_next (&ids, &id))
    {
      put_flow (self, kind, id);
      if (is_single)
        break;
    }
}

/* Legacy events */

static guint32
apply_overrides (const Reading *self, const ThrWireField *legacy)
{
  ThrAppThreads *threads = self->all->app->threads;
  const ThrAppThread *own = thr_app_threads_get (threads, self->writer->thread);
  gint32 pid =
      legacy[LEGACY_PID].number != 0 ? thr_perfetto_make_task_number (legacy[LEGACY_PID].value) : own->pid;
  gboolean has_tid = legacy[LEGACY_TID].number != 0 && (gint32) legacy[LEGACY_TID].value >= 0;

  if (legacy[LEGACY_PID].number == 0 && legacy[LEGACY_TID].number == 0)
    return self->writer->thread;
  return thr_app_threads_find (threads, pid,
                               has_tid ? thr_perfetto_make_task_number (legacy[LEGACY_TID].value) : pid);
}

static void
put_microseconds (const Reading *self, ThrAppItemKind kind, const ThrWireField *field)
{
  if (field->number != 0 && field->value <= THR_TIME_MAX / NS_PER_US)
    thr_app_builder_put_number (self->all->app, kind, (gint64) field->value * NS_PER_US);
}

static gboolean
add_legacy (const Reading *self,
            const ThrWireField *legacy,
            ThrAppEvent event,
            ThrAppTime time,
            GError **error)
{
  static const ThrChromeExtent extents[] = { [1] = THR_CHROME_OF_TRACE, [2] = THR_CHROME_OF_PROCESS };
  guint id_field = legacy[LEGACY_LOCAL_ID].number != 0    ? LEGACY_LOCAL_ID
                   : legacy[LEGACY_GLOBAL_ID].number != 0 ? LEGACY_GLOBAL_ID
                                                          : LEGACY_ID;
  ThrAppBuilder *app = self->all->app;
  ThrChromeEvent chrome = {
    (char) MIN (legacy[LEGACY_PHASE].value, G_MAXINT8),
    event,
    time,
    .scope = legacy[LEGACY_SCOPE].bytes,
    .is_local = id_field == LEGACY_LOCAL_ID,
    .extent = legacy[LEGACY_EXTENT].value < G_N_ELEMENTS (extents) ? extents[legacy[LEGACY_EXTENT].value] : 0,
    .binds_to_enclosing = legacy[LEGACY_BINDS_TO_ENCLOSING].value != 0,
  };
  ThrWire wire = thr_wire_make (self->message);
  ThrText annotation;

  if (chrome.letter == 'M' && thr_wire_next_bytes (&wire, ANNOTATIONS, &annotation))
    thr_chrome_set_metadata (app, event.thread, thr_app_store_get_string (app->store, event.name),
                             thr_perfetto_annotator_get_text (&self->annotator, annotation));
  if (chrome.letter == 'X')
    {
      put_microseconds (self, THR_APP_DURATION, &legacy[LEGACY_DURATION]);
      put_microseconds (self, THR_APP_CPU_DURATION, &legacy[LEGACY_CPU_DURATION]);
    }
  if (legacy[id_field].number != 0)
    {
      thr_string_append_address (g_string_truncate (self->all->scratch, 0), legacy[id_field].value);
      chrome.id = thr_text_from_buffer (self->all->scratch);
    }
  return thr_chrome_event_add (&chrome, app, error);
}

static void
put_bound_flow (const Reading *self, const ThrWireField *legacy)
{
  enum
  {
    IN = 1,
    OUT = 2
  };

  if (legacy[LEGACY_BIND_ID].number != 0 && (legacy[LEGACY_FLOW_DIRECTION].value & IN))
    put_flow (self, THR_APP_FLOW_IN, legacy[LEGACY_BIND_ID].value);
  if (legacy[LEGACY_BIND_ID].number != 0 && (legacy[LEGACY_FLOW_DIRECTION].value & OUT))
    put_flow (self, THR_APP_FLOW_OUT, legacy[LEGACY_BIND_ID].value);
}

/* Events */

/* Sets the track and the thread of @event. Returns the former's descriptor, if it may be a counter's. */
static const ThrPerfettoTrack *
place_event (const Reading *self, const ThrWireField *legacy, ThrAppEvent *event)
{
  guint64 uuid = has (self, TRACK) ? self->numbers[TRACK] : self->annotator.sequence->default_track;
  const ThrPerfettoTrack *track;
  const ThrAppTrack *facts;

  event->thread = self->writer->default_thread;
  event->track = THR_APP_NONE;
  if (G_LIKELY (!has (self, TRACK) && event->thread != THR_APP_NONE))
    return NULL;

  event->thread = self->writer->thread;
  if (uuid == 0)
    {
      if (legacy != NULL)
        event->thread = apply_overrides (self, legacy);
      if (event->thread == THR_APP_NONE
          || (has (self, TRACK) && has (self, TYPE) && event->thread == self->writer->thread))
        event->track = thr_app_builder_get_wide_track (self->all->app, THR_APP_NONE);
      return NULL;
    }

  track = thr_perfetto_descriptors_find (&self->all->descriptors, uuid);
  facts = thr_app_store_get_track (self->all->app->store, track->track);
  if (facts->kind == THR_APP_THREAD_TRACK)
    event->thread = facts->thread;
  else
    event->track = track->track;
  return track;
}

static gboolean
add_event (const Reading *self, ThrAppTime time, GError **error)
{
  static const ThrAppPhase phases[] = {
    [1] = THR_APP_BEGIN, THR_APP_END, THR_APP_INSTANT, THR_APP_COUNTER, THR_APP_STATE
  };
  guint64 type = has (self, TYPE) ? self->numbers[TYPE] : 0;
  ThrWireField legacy_fields[N_LEGACY_FIELDS], *legacy = has (self, LEGACY) ? legacy_fields : NULL;
  ThrAppEvent event = { .category = read_categories (self) };
  const ThrPerfettoTrack *track;

  if (legacy != NULL)
    {
      thr_wire_unpack (self->legacy, legacy, N_LEGACY_FIELDS);
      put_bound_flow (self, legacy);
    }
  if (has (self, FLOWS) || has (self, OLD_FLOWS))
    put_flows (self, has (self, FLOWS) ? FLOWS : OLD_FLOWS, THR_APP_FLOW_THROUGH);
  if (has (self, LAST_FLOWS) || has (self, OLD_LAST_FLOWS))
    put_flows (self, has (self, LAST_FLOWS) ? LAST_FLOWS : OLD_LAST_FLOWS, THR_APP_FLOW_OVER);
  if (has (self, EXTRA_INTEGERS))
    put_extra_integers (self);
  if (has (self, EXTRA_REALS))
    put_extra_values (self, EXTRA_REALS, EXTRA_REAL_TRACKS);

  event.name = read_name (self, legacy);
  track = place_event (self, legacy, &event);
  self->writer->has_events = TRUE;
  self->writer->last_track = event.track;
  self->writer->last_time = time;
  if (legacy != NULL && legacy[LEGACY_PHASE].value != 0)
    return add_legacy (self, legacy, event, time, error);

  event.phase = type < G_N_ELEMENTS (phases) ? phases[type] : 0;
  if (type == 0 || type >= G_N_ELEMENTS (phases)
      || (event.phase == THR_APP_COUNTER && (track == NULL || event.track == THR_APP_NONE)))
    {
      g_string_truncate (self->all->app->items, 0);
      return TRUE;
    }
  if (event.phase == THR_APP_COUNTER)
    put_value (self, track, &event);
  return thr_app_builder_add (self->all->app, &event, time, error);
}

/* The ends of the slices that are open may be among what was lost. */
static gboolean
note_loss (ThrPerfettoTrackEvents *self, Writer *writer, GError **error)
{
  ThrAppEvent loss = { THR_APP_LOSS, thr_app_builder_intern (self->app, THR_TEXT ("lost_events")),
                       THR_APP_NONE, writer->thread != THR_APP_NONE ? THR_APP_NONE : writer->last_track,
                       writer->thread };
  gboolean had_events = writer->has_events;

  self->n_losses += had_events;
  writer->has_events = FALSE;
  return !had_events || thr_app_builder_add (self->app, &loss, writer->last_time, error);
}

gboolean
thr_perfetto_track_events_add (ThrPerfettoTrackEvents *self,
                               const ThrPerfettoPacket *packet,
                               ThrPerfettoSequence *sequence,
                               ThrPerfettoStamp *stamp,
                               gboolean *is_sound,
                               GError **error)
{
  guint64 numbers[N_FIELDS];
  Reading reading = { self,
                      { self->app, sequence, self->scratch, self->json },
                      get_writer (self, sequence),
                      packet->payload,
                      .numbers = numbers };

  *is_sound = TRUE;
  if (G_UNLIKELY (reading.writer->n_drops != sequence->n_drops) && !note_loss (self, reading.writer, error))
    return FALSE;
  reading.writer->n_drops = sequence->n_drops;
  if (G_UNLIKELY (packet->needs_state && !sequence->has_state))
    {
      self->n_left_out++;
      return TRUE;
    }

  *is_sound = unpack (&reading);
  if (G_UNLIKELY (!*is_sound))
    {
      g_string_truncate (self->app->items, 0);
      return TRUE;
    }
  if (G_UNLIKELY (reading.writer->n_changes != sequence->n_changes))
    resolve_defaults (&reading);
  read_old_times (&reading, stamp);
  return add_event (&reading, thr_perfetto_stamp_to_app_time (*stamp), error);
}

void
thr_perfetto_track_events_report (const ThrPerfettoTrackEvents *self)
{
  if (self->n_losses > 0)
    thr_builder_warn (self->app->builder,
                      ngettext ("Track events were lost in %llu place",
                                "Track events were lost in %llu places", self->n_losses),
                      (unsigned long long) self->n_losses);
  if (self->n_left_out > 0)
    thr_builder_warn (
        self->app->builder,
        ngettext (
            "%llu track event was left out, as the packet that gave its names was lost or overwritten",
            "%llu track events were left out, as the packets that gave their names were lost or overwritten",
            self->n_left_out),
        (unsigned long long) self->n_left_out);
}
