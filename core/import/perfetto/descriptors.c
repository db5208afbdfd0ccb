/* The first descriptor of a uuid says what it is. Later ones can only add names. */

#include "core/import/perfetto/descriptors.h"

#include "core/import/perfetto/wire.h"

/* TrackDescriptor */
enum
{
  UUID = 1,
  NAME,
  PROCESS,
  THREAD,
  PARENT,
  CHROME_PROCESS,
  CHROME_THREAD,
  COUNTER,
  STATIC_NAME = 10,
  CHILD_ORDER,
  RANK,
  ATRACE_NAME,
  MERGING = 15,
  MERGE_KEY,
  MERGE_NUMBER,
  N_FIELDS
};

enum
{
  MERGE_NEVER = 2,
  MERGE_BY_KEY
};

enum
{
  PID = 1,
  TID = 2,
  COMMAND_LINE = 2,
  THREAD_NAME = 5,
  PROCESS_NAME = 6,
  LABELS = 8,
  CHROME_TYPE = 1,
  IS_SANDBOXED = 3,
};

void
thr_perfetto_descriptors_init (ThrPerfettoDescriptors *self, ThrAppBuilder *app)
{
  *self = (ThrPerfettoDescriptors){ app, .tracks = g_array_new (FALSE, FALSE, sizeof (ThrPerfettoTrack)) };
  thr_numbering_init (&self->uuids);
}

void
thr_perfetto_descriptors_clear (ThrPerfettoDescriptors *self)
{
  thr_numbering_clear (&self->uuids);
  g_array_unref (self->tracks);
}

ThrPerfettoTrack *
thr_perfetto_descriptors_find (ThrPerfettoDescriptors *self, guint64 uuid)
{
  /* A numbering cannot hold the highest key, and no track has 0. */
  guint32 number = thr_numbering_get (&self->uuids, uuid != G_MAXUINT64 ? uuid : 0);

  if (G_UNLIKELY (number == self->tracks->len))
    g_array_append_vals (self->tracks,
                         &(ThrPerfettoTrack){ thr_app_builder_add_track (self->app), .multiplier = 1 }, 1);
  return &g_array_index (self->tracks, ThrPerfettoTrack, number);
}

static void
set_name (ThrPerfettoDescriptors *self, guint32 *name, ThrText text)
{
  if (text.length > 0)
    *name = thr_app_builder_intern_name (self->app, text);
}

/* @separator goes between the strings of the field @number. */
static void
set_joined (ThrPerfettoDescriptors *self,
            guint32 *name,
            ThrText message,
            guint32 number,
            const char *separator)
{
  g_autoptr (GString) text = g_string_new (NULL);
  ThrWire wire = thr_wire_make (message);
  ThrText part;

  while (text->len < THR_MAX_SYMBOL_LENGTH && thr_wire_next_bytes (&wire, number, &part))
    thr_string_append (g_string_append (text, text->len > 0 ? separator : ""), part);
  set_name (self, name, thr_text_from_buffer (text));
}

static void
name_process (ThrPerfettoDescriptors *self, guint32 thread, ThrText message)
{
  ThrAppThread *process = thr_app_threads_get (self->app->threads, thread);
  ThrWire wire = thr_wire_make (message);
  ThrText first;

  if (process->process_name == THR_APP_NONE && thr_wire_next_bytes (&wire, COMMAND_LINE, &first))
    set_name (self, &process->process_name, thr_text_split (&first, ' '));
  set_name (self, &process->process_name, thr_wire_find (message, PROCESS_NAME).bytes);
  set_joined (self, &process->command_line, message, COMMAND_LINE, " ");
  set_joined (self, &process->label, message, LABELS, ", ");
}

/* A process has its pid as a tid. */
static guint32
find_task (ThrPerfettoDescriptors *self, ThrText message, gboolean is_process)
{
  gint32 pid = thr_perfetto_make_task_number (thr_wire_find (message, PID).value);

  return thr_app_threads_find (
      self->app->threads, pid,
      is_process ? pid : thr_perfetto_make_task_number (thr_wire_find (message, TID).value));
}

/* A new uuid for known numbers is a new task. */
static guint32
claim_task (ThrPerfettoDescriptors *self, ThrText message, gboolean is_process, guint64 uuid)
{
  ThrAppThreads *threads = self->app->threads;
  guint32 thread = find_task (self, message, is_process);
  ThrAppThread *facts = thr_app_threads_get (threads, thread);

  if ((is_process ? facts->process_uuid : facts->uuid) != 0)
    thread = thr_app_threads_renew (threads, thread, is_process || facts->tid == facts->pid);
  facts = thr_app_threads_get (threads, thread);
  *(is_process ? &facts->process_uuid : &facts->uuid) = uuid;
  return thread;
}

static void
name_thread (ThrPerfettoDescriptors *self, guint32 thread, ThrText message, gint32 writer_pid)
{
  ThrAppThread *facts = thr_app_threads_get (self->app->threads, thread);

  set_name (self, &facts->name, thr_wire_find (message, THREAD_NAME).bytes);
  facts->host_pid = writer_pid;
}

guint32
thr_perfetto_descriptors_add_thread (ThrPerfettoDescriptors *self, ThrText message, gint32 writer_pid)
{
  guint32 thread = find_task (self, message, FALSE);

  name_thread (self, thread, message, writer_pid);
  return thread;
}

void
thr_perfetto_descriptors_add_process (ThrPerfettoDescriptors *self, ThrText message)
{
  name_process (self, find_task (self, message, TRUE), message);
}

/* A trace that was filtered for privacy has only these kinds. */
static void
name_by_kind (ThrPerfettoDescriptors *self, guint32 thread, const ThrWireField *fields)
{
  static const char *const processes[] = {
    [1] = "Browser", "Renderer", "Utility", "Zygote", [6] = "GPU Process"
  };
  static const char *const threads[] = { [1] = "Main", "IO", [8] = "Compositor" };
  ThrAppThread *facts = thr_app_threads_get (self->app->threads, thread);
  guint64 process = thr_wire_find (fields[CHROME_PROCESS].bytes, CHROME_TYPE).value;
  guint64 kind = thr_wire_find (fields[CHROME_THREAD].bytes, CHROME_TYPE).value;

  if (facts->process_name == THR_APP_NONE && process < G_N_ELEMENTS (processes) && processes[process] != NULL)
    set_name (self, &facts->process_name, thr_text_from_string (processes[process]));
  if (facts->name == THR_APP_NONE && kind < G_N_ELEMENTS (threads) && threads[kind] != NULL)
    set_name (self, &facts->name, thr_text_from_string (threads[kind]));
  facts->is_sandboxed |= thr_wire_find (fields[CHROME_THREAD].bytes, IS_SANDBOXED).value != 0;
}

static void
describe_counter (ThrPerfettoTrack *own, ThrAppTrack *track, ThrText message)
{
  enum
  {
    TYPE = 1,
    UNIT = 3,
    MULTIPLIER,
    IS_INCREMENTAL,
    N_COUNTER_FIELDS
  };
  static const ThrAppUnit units[] = { [1] = THR_APP_NANOSECONDS, [3] = THR_APP_BYTES };
  ThrWireField fields[N_COUNTER_FIELDS];

  thr_wire_unpack (message, fields, N_COUNTER_FIELDS);
  own->counter = fields[TYPE].value == 1   ? THR_PERFETTO_CPU_TIME
                 : fields[TYPE].value == 2 ? THR_PERFETTO_INSTRUCTIONS
                                           : THR_PERFETTO_COUNTER;
  own->multiplier = MAX ((gint64) fields[MULTIPLIER].value, 1);
  own->is_incremental = fields[IS_INCREMENTAL].value != 0;
  track->unit = fields[UNIT].value < G_N_ELEMENTS (units) ? units[fields[UNIT].value] : THR_APP_NO_UNIT;
}

static guint32
make_merge_key (ThrPerfettoDescriptors *self, const ThrWireField *fields)
{
  const ThrWireField *number = &fields[fields[MERGING].value == MERGE_NEVER ? UUID : MERGE_NUMBER];

  if (fields[MERGING].value != MERGE_NEVER && fields[MERGING].value != MERGE_BY_KEY)
    return THR_APP_NONE;
  if (fields[MERGING].value == MERGE_BY_KEY && fields[MERGE_KEY].number != 0)
    return thr_app_builder_intern (self->app, fields[MERGE_KEY].bytes);
  return thr_app_builder_intern (self->app, (ThrText){ (const char *) &number->value, sizeof number->value });
}

static void
describe (ThrPerfettoDescriptors *self, const ThrWireField *fields)
{
  static const ThrAppOrder orders[] = { [2] = THR_APP_BY_FIRST_EVENT, [3] = THR_APP_BY_RANK };
  guint32 parent = fields[PARENT].value != 0
                       ? thr_perfetto_descriptors_find (self, fields[PARENT].value)->track
                       : THR_APP_NONE;
  ThrPerfettoTrack *own = thr_perfetto_descriptors_find (self, fields[UUID].value);
  ThrAppTrack *track = thr_app_store_get_track (self->app->store, own->track);
  gboolean is_thread = fields[THREAD].number != 0;

  own->is_described = TRUE;
  track->parent = parent;
  track->rank = (gint32) fields[RANK].value;
  track->child_order =
      fields[CHILD_ORDER].value < G_N_ELEMENTS (orders) ? orders[fields[CHILD_ORDER].value] : 0;
  track->merge_key = make_merge_key (self, fields);
  if (fields[COUNTER].number != 0)
    describe_counter (own, track, fields[COUNTER].bytes);
  else if (is_thread || fields[PROCESS].number != 0)
    {
      track->kind = is_thread ? THR_APP_THREAD_TRACK : THR_APP_PROCESS_TRACK;
      track->thread =
          claim_task (self, fields[is_thread ? THREAD : PROCESS].bytes, !is_thread, fields[UUID].value);
    }
}

guint32
thr_perfetto_descriptors_add_track (ThrPerfettoDescriptors *self, ThrText message, gint32 writer_pid)
{
  ThrWireField fields[N_FIELDS];
  ThrAppTrack *track;
  guint32 thread;

  thr_wire_unpack (message, fields, N_FIELDS);
  if (fields[UUID].value == 0)
    return fields[THREAD].number != 0
               ? thr_perfetto_descriptors_add_thread (self, fields[THREAD].bytes, writer_pid)
               : THR_APP_NONE;

  if (!thr_perfetto_descriptors_find (self, fields[UUID].value)->is_described)
    describe (self, fields);
  track = thr_app_store_get_track (self->app->store,
                                   thr_perfetto_descriptors_find (self, fields[UUID].value)->track);
  if (track->name == THR_APP_NONE || fields[MERGING].value == MERGE_NEVER)
    set_name (self, &track->name,
              fields[fields[NAME].number != 0          ? NAME
                     : fields[STATIC_NAME].number != 0 ? STATIC_NAME
                                                       : ATRACE_NAME]
                  .bytes);

  if (track->kind == THR_APP_PROCESS_TRACK)
    {
      name_process (self, track->thread, fields[PROCESS].bytes);
      name_by_kind (self, track->thread, fields);
    }
  if (fields[THREAD].number == 0)
    return THR_APP_NONE;

  /* One that gives its uuid to another thread still says which thread its writer is. */
  thread = track->thread;
  if (track->kind != THR_APP_THREAD_TRACK
      || thr_app_threads_get (self->app->threads, thread)->tid
             != thr_perfetto_make_task_number (thr_wire_find (fields[THREAD].bytes, TID).value))
    thread = find_task (self, fields[THREAD].bytes, FALSE);
  name_thread (self, thread, fields[THREAD].bytes, writer_pid);
  name_by_kind (self, thread, fields);
  return thread;
}
