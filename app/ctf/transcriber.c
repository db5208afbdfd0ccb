#include "app/ctf/transcriber.h"

#include "app/ctf/lttng.h"
#include "core/base/hash.h"
#include "core/import/ctf/transcript.h"
#include "core/model/ids.h"

#include <stdio.h>

#define MAX_FIELDS 200
#define MAX_DEPTH 16
#define ABSENT (-1)

/* Where an event has fields. */
typedef enum
{
  PAYLOAD,
  CONTEXT,
  COMMON_CONTEXT,
  N_SCOPES
} Scope;

typedef struct
{
  Scope scope;
  guint64 index;
  ThrCtfLetter letter;
  ThrLttngMeaning meaning;
} Field;

/* What says who ran, and who is who. */
typedef enum
{
  KEY_TID,
  KEY_PID,
  KEY_NAME,
  KEY_PREVIOUS,
  KEY_NEXT,
  KEY_OTHER_TID,
  KEY_OTHER_PID,
  KEY_OTHER_PARENT,
  KEY_OTHER_NAME,
  N_KEYS
} Key;

typedef struct
{
  guint32 number;
  GArray *fields;
  int keys[N_KEYS]; /* positions in `fields`, or ABSENT */
} Type;

typedef struct
{
  gboolean is_userspace;
  ThrLttngVersions versions;
  guint32 cpu;
  gboolean has_loss; /* in the packet that comes next or is open */
  guint64 n_lost;
} Stream;

struct _ThrTranscriber
{
  GHashTable *types, *streams; /* by the library's objects, which they keep */
  GHashTable *descriptions;    /* by tid: what was last written of it */
  GString *bytes;
  gint32 running[THR_MAX_CPUS];
};

static void
type_free (gpointer type)
{
  g_array_unref (((Type *) type)->fields);
  g_free (type);
}

ThrTranscriber *
thr_transcriber_new (void)
{
  ThrTranscriber *self = g_new (ThrTranscriber, 1);

  self->types = g_hash_table_new_full (NULL, NULL, (GDestroyNotify) bt_event_class_put_ref, type_free);
  self->streams = g_hash_table_new_full (NULL, NULL, (GDestroyNotify) bt_stream_put_ref, g_free);
  self->descriptions = g_hash_table_new (thr_direct_hash, NULL);
  self->bytes = g_string_new (NULL);
  for (guint cpu = 0; cpu < THR_MAX_CPUS; cpu++)
    self->running[cpu] = THR_PID_UNKNOWN;

  fwrite (THR_CTF_MAGIC, sizeof THR_CTF_MAGIC, 1, stdout);
  fflush (stdout);
  return self;
}

static void
write_item (ThrCtfItem item, ThrText bytes)
{
  item.size = MIN (bytes.length, THR_CTF_MAX_PAYLOAD);
  fwrite_unlocked (&item, sizeof item, 1, stdout);
  fwrite_unlocked (bytes.data, 1, item.size, stdout);
}

void
thr_transcriber_finish (ThrTranscriber *self, const char *cause)
{
  write_item ((ThrCtfItem){ THR_CTF_END }, thr_text_from_string (cause));
  g_hash_table_unref (self->types);
  g_hash_table_unref (self->streams);
  g_hash_table_unref (self->descriptions);
  g_string_free (self->bytes, TRUE);
  g_free (self);
}

/* Values */

static gboolean
is_a (const bt_field *field, bt_field_class_type type)
{
  return field != NULL && bt_field_class_type_is (bt_field_get_class_type (field), type);
}

static guint64
get_integer (const bt_field *field, guint64 fallback)
{
  if (is_a (field, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER))
    return (guint64) bt_field_integer_signed_get_value (field);
  return is_a (field, BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER) ? bt_field_integer_unsigned_get_value (field)
                                                            : fallback;
}

static ThrText
get_text (const bt_field *field)
{
  return thr_text_from_string (is_a (field, BT_FIELD_CLASS_TYPE_STRING) ? bt_field_string_get_value (field)
                                                                        : "");
}

static ThrCtfLetter
choose_letter (const bt_field_class *class)
{
  bt_field_class_type type = bt_field_class_get_type (class);

  if (!bt_field_class_type_is (type, BT_FIELD_CLASS_TYPE_INTEGER))
    return THR_CTF_TEXT;
  if (bt_field_class_integer_get_preferred_display_base (class)
      == BT_FIELD_CLASS_INTEGER_PREFERRED_DISPLAY_BASE_HEXADECIMAL)
    return THR_CTF_HEX;
  return bt_field_class_type_is (type, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER) ? THR_CTF_SIGNED
                                                                           : THR_CTF_UNSIGNED;
}

static void append_value (GString *text, const bt_field *field, guint depth);

static void
append_members (GString *text, const bt_field *field, guint depth)
{
  const bt_field_class *class = bt_field_borrow_class_const (field);
  gboolean is_array = is_a (field, BT_FIELD_CLASS_TYPE_ARRAY);
  guint64 count =
      is_array ? bt_field_array_get_length (field) : bt_field_class_structure_get_member_count (class);

  g_string_append_c (text, is_array ? '[' : '{');
  for (guint64 i = 0; i < count && text->len < THR_CTF_MAX_PAYLOAD; i++)
    {
      g_string_append (text, i > 0 ? "," : "");
      if (!is_array)
        g_string_append_printf (text, "%s:",
                                bt_field_class_structure_member_get_name (
                                    bt_field_class_structure_borrow_member_by_index_const (class, i)));
      append_value (text,
                    is_array ? bt_field_array_borrow_element_field_by_index_const (field, i)
                             : bt_field_structure_borrow_member_field_by_index_const (field, i),
                    depth + 1);
    }
  g_string_append_c (text, is_array ? ']' : '}');
}

/* CTF 1 has no other kinds. */
static void
append_value (GString *text, const bt_field *field, guint depth)
{
  char real[G_ASCII_DTOSTR_BUF_SIZE];

  if (is_a (field, BT_FIELD_CLASS_TYPE_STRING))
    thr_string_append (text, get_text (field));
  else if (is_a (field, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER))
    thr_string_append_signed (text, bt_field_integer_signed_get_value (field));
  else if (is_a (field, BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER))
    thr_string_append_unsigned (text, bt_field_integer_unsigned_get_value (field));
  else if (is_a (field, BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL))
    g_string_append (
        text, g_ascii_formatd (real, sizeof real, "%.7g", bt_field_real_single_precision_get_value (field)));
  else if (is_a (field, BT_FIELD_CLASS_TYPE_DOUBLE_PRECISION_REAL))
    g_string_append (
        text, g_ascii_formatd (real, sizeof real, "%.15g", bt_field_real_double_precision_get_value (field)));
  else if (depth < MAX_DEPTH && is_a (field, BT_FIELD_CLASS_TYPE_VARIANT))
    append_value (text, bt_field_variant_borrow_selected_option_field_const (field), depth + 1);
  else if (depth < MAX_DEPTH
           && (is_a (field, BT_FIELD_CLASS_TYPE_ARRAY) || is_a (field, BT_FIELD_CLASS_TYPE_STRUCTURE)))
    append_members (text, field, depth);
}

/* Streams */

static const char *
get_setting (const bt_trace *trace, const char *name)
{
  const bt_value *value = bt_trace_borrow_environment_entry_value_by_name_const (trace, name);

  return value != NULL && bt_value_is_string (value) ? bt_value_string_get (value) : "";
}

static gint64
get_number_setting (const bt_trace *trace, const char *name)
{
  const bt_value *value = bt_trace_borrow_environment_entry_value_by_name_const (trace, name);

  return value != NULL && bt_value_is_signed_integer (value) ? bt_value_integer_signed_get (value) : 0;
}

static Stream *
get_stream (ThrTranscriber *self, const bt_stream *key)
{
  Stream *stream = g_hash_table_lookup (self->streams, key);
  const bt_trace *trace;
  const char *release;

  if (G_LIKELY (stream != NULL))
    return stream;

  trace = bt_stream_borrow_trace_const (key);
  release = get_setting (trace, "kernel_release");
  stream = g_new (Stream, 1);
  *stream = (Stream){ !g_str_equal (get_setting (trace, "domain"), "kernel"), .cpu = THR_CTF_NO_CPU };
  stream->versions.is_before_4_14 = strverscmp (release, "4.14") < 0;
  stream->versions.has_raw_states =
      get_number_setting (trace, "tracer_major") == 2 && get_number_setting (trace, "tracer_minor") < 11;
  if (release[0] != '\0')
    write_item ((ThrCtfItem){ THR_CTF_RELEASE }, thr_text_from_string (release));

  bt_stream_get_ref (key);
  g_hash_table_insert (self->streams, (gpointer) key, stream);
  return stream;
}

static void
write_gap (ThrTranscriber *self, const Stream *stream, guint64 n_lost)
{
  write_item ((ThrCtfItem){ THR_CTF_GAP, stream->is_userspace, .cpu = stream->cpu,
                            .number = MIN (n_lost, G_MAXUINT32) },
              THR_TEXT (""));
  if (!stream->is_userspace && stream->cpu < THR_MAX_CPUS)
    self->running[stream->cpu] = THR_PID_UNKNOWN;
}

/* A packet counts the events that were lost by its end. They were lost while no other packet was free, so at
 * one of its two ends. */
static void
begin_packet (ThrTranscriber *self, const bt_packet *packet)
{
  Stream *stream = get_stream (self, bt_packet_borrow_stream_const (packet));
  const bt_field *context = bt_packet_borrow_context_field_const (packet);

  if (context != NULL)
    stream->cpu = get_integer (bt_field_structure_borrow_member_field_by_name_const (context, "cpu_id"),
                               THR_CTF_NO_CPU);
  if (stream->has_loss)
    write_gap (self, stream, 0);
}

static void
end_packet (ThrTranscriber *self, const bt_packet *packet)
{
  Stream *stream = get_stream (self, bt_packet_borrow_stream_const (packet));

  if (stream->n_lost > 0)
    write_gap (self, stream, stream->n_lost);
  stream->has_loss = FALSE;
  stream->n_lost = 0;
}

static void
note_lost_events (ThrTranscriber *self, const bt_message *message)
{
  Stream *stream = get_stream (self, bt_message_discarded_events_borrow_stream_const (message));
  uint64_t count;

  stream->has_loss = TRUE;
  if (bt_message_discarded_events_get_count (message, &count) == BT_PROPERTY_AVAILABILITY_AVAILABLE)
    stream->n_lost += count;
}

/* Types */

static void
note_key (Type *type, const char *event, Scope scope, const char *name)
{
  /* Those of no event are in a context. Ids in a namespace do only where there are no others. */
  static const struct
  {
    const char *event, *name;
    Key key;
    gboolean is_second_best;
  } keys[] = {
    { NULL, "tid", KEY_TID },
    { NULL, "pid", KEY_PID },
    { NULL, "vtid", KEY_TID, TRUE },
    { NULL, "vpid", KEY_PID, TRUE },
    { NULL, "procname", KEY_NAME },
    { "sched_switch", "prev_pid", KEY_PREVIOUS },
    { "sched_switch", "next_pid", KEY_NEXT },
    { "sched_process_fork", "child_pid", KEY_OTHER_TID },
    { "sched_process_fork", "child_tgid", KEY_OTHER_PID },
    { "lttng_statedump_process_state", "tid", KEY_OTHER_TID },
    { "lttng_statedump_process_state", "pid", KEY_OTHER_PID },
    { "lttng_statedump_process_state", "ppid", KEY_OTHER_PARENT },
    { "lttng_statedump_process_state", "name", KEY_OTHER_NAME },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (g_str_equal (name, keys[i].name) && g_strcmp0 (scope == PAYLOAD ? event : NULL, keys[i].event) == 0
        && (!keys[i].is_second_best || (event[0] == '\0' && type->keys[keys[i].key] == ABSENT)))
      type->keys[keys[i].key] = (int) type->fields->len;
}

/* @event is the kernel's name for it, or empty if it is not the kernel's. */
static void
add_fields (ThrTranscriber *self, Type *type, const char *event, Scope scope, const bt_field_class *structure)
{
  guint64 count = structure != NULL ? bt_field_class_structure_get_member_count (structure) : 0;

  for (guint64 i = 0; i < count && type->fields->len < MAX_FIELDS; i++)
    {
      const bt_field_class_structure_member *member =
          bt_field_class_structure_borrow_member_by_index_const (structure, i);
      const char *name = bt_field_class_structure_member_get_name (member);
      Field field = { scope, i,
                      choose_letter (bt_field_class_structure_member_borrow_field_class_const (member)) };

      /* The array that follows shows its length. */
      if (name[0] == '_' && g_str_has_suffix (name, "_length"))
        continue;
      if (scope == PAYLOAD)
        name = thr_lttng_translate_field (event, name, &field.meaning);
      if (field.letter == THR_CTF_TEXT)
        field.meaning = THR_LTTNG_PLAIN;
      if (field.meaning >= THR_LTTNG_STATE)
        field.letter = THR_CTF_TEXT;

      note_key (type, event, scope, name);
      g_array_append_val (type->fields, field);
      g_string_append_printf (self->bytes, "%c%s%.*s%c", field.letter, scope != PAYLOAD ? "context_" : "",
                              THR_MAX_NAME_LENGTH, name, '\0');
    }
}

static const Type *
add_type (ThrTranscriber *self, const bt_event_class *class, gboolean is_userspace)
{
  const char *recorded = bt_event_class_get_name (class) != NULL ? bt_event_class_get_name (class) : "event";
  const char *colon = is_userspace ? strchr (recorded, ':') : NULL, *system = "";
  g_autofree char *provider = g_strndup (recorded, colon != NULL ? colon - recorded : 0);
  g_autofree char *name = is_userspace ? g_strdup (colon != NULL ? colon + 1 : recorded)
                                       : thr_lttng_translate_event (recorded, &system);
  const char *event = is_userspace ? "" : name;
  Type *type = g_new (Type, 1);

  *type = (Type){ g_hash_table_size (self->types), g_array_new (FALSE, FALSE, sizeof (Field)) };
  for (Key key = 0; key < N_KEYS; key++)
    type->keys[key] = ABSENT;

  g_string_printf (self->bytes, "%.*s%c%.*s%c", THR_MAX_NAME_LENGTH, is_userspace ? provider : system, '\0',
                   THR_MAX_NAME_LENGTH, name, '\0');
  add_fields (self, type, event, PAYLOAD, bt_event_class_borrow_payload_field_class_const (class));
  add_fields (self, type, event, CONTEXT, bt_event_class_borrow_specific_context_field_class_const (class));
  add_fields (self, type, event, COMMON_CONTEXT,
              bt_stream_class_borrow_event_common_context_field_class_const (
                  bt_event_class_borrow_stream_class_const (class)));
  write_item ((ThrCtfItem){ THR_CTF_TYPE, is_userspace }, thr_text_from_buffer (self->bytes));

  bt_event_class_get_ref (class);
  g_hash_table_insert (self->types, (gpointer) class, type);
  return type;
}

/* Events */

typedef struct
{
  const Type *type;
  const Stream *stream;
  const bt_field *scopes[N_SCOPES];
  gint64 time;
} Event;

static const bt_field *
get_field (const Event *event, int position)
{
  const Field *field = position != ABSENT ? &g_array_index (event->type->fields, Field, position) : NULL;

  return field != NULL ? bt_field_structure_borrow_member_field_by_index_const (event->scopes[field->scope],
                                                                                field->index)
                       : NULL;
}

static gint32
get_id (const Event *event, Key key, gint32 fallback)
{
  return (gint32) get_integer (get_field (event, event->type->keys[key]), (guint64) fallback);
}

static void
pack_field (GString *bytes, const Event *event, guint position)
{
  const Field *field = &g_array_index (event->type->fields, Field, position);
  const bt_field *value = get_field (event, (int) position);
  guint64 number =
      get_integer (value, 0) + (field->meaning == THR_LTTNG_PRIORITY ? THR_LTTNG_PRIORITY_OFFSET : 0);
  gsize start = bytes->len, slot = (gsize) THR_CTF_SLOT_SIZE * position;
  guint32 place[2] = { 0 };

  if (field->letter != THR_CTF_TEXT)
    {
      memcpy (bytes->str + slot, &number, sizeof number);
      return;
    }

  if (field->meaning == THR_LTTNG_STATE)
    g_string_append (bytes, thr_lttng_name_state (event->stream->versions, number));
  else if (field->meaning == THR_LTTNG_REQUEST)
    thr_lttng_append_request (bytes, number);
  else
    append_value (bytes, value, 0);
  g_string_truncate (bytes, THR_CTF_MAX_PAYLOAD);
  place[0] = (bytes->len - start) << 16 | start;
  memcpy (bytes->str + slot, place, sizeof place);
}

/* Contexts repeat it in each event. */
static void
describe_own_thread (ThrTranscriber *self, const Event *event, gint32 tid)
{
  gint32 pid = get_id (event, KEY_PID, THR_PID_UNKNOWN);
  ThrText name = get_text (get_field (event, event->type->keys[KEY_NAME]));
  gpointer description;

  if (pid == THR_PID_UNKNOWN && name.length == 0)
    return;
  description = GUINT_TO_POINTER (thr_hash_text (name) + (guint) pid);
  if (g_hash_table_lookup (self->descriptions, GINT_TO_POINTER (tid)) == description)
    return;
  g_hash_table_insert (self->descriptions, GINT_TO_POINTER (tid), description);
  write_item ((ThrCtfItem){ THR_CTF_THREAD, .pid = tid, .number = (guint32) pid, .time = event->time }, name);
}

static void
describe_other_thread (const Event *event)
{
  ThrCtfItem item = { THR_CTF_THREAD, .pid = get_id (event, KEY_OTHER_TID, 0),
                      .number = (guint32) get_id (event, KEY_OTHER_PID, THR_PID_UNKNOWN),
                      .time = event->time };

  write_item (item, get_text (get_field (event, event->type->keys[KEY_OTHER_NAME])));
  if (event->type->keys[KEY_OTHER_PARENT] != ABSENT && item.number == (guint32) item.pid)
    write_item ((ThrCtfItem){ THR_CTF_PROCESS, .pid = item.pid,
                              .number = (guint32) get_id (event, KEY_OTHER_PARENT, 0), .time = event->time },
                THR_TEXT (""));
}

/* Without a context, an event is of the task that its CPU last switched to. */
static gint32
find_thread (ThrTranscriber *self, const Event *event)
{
  gint32 unknown = THR_PID_UNKNOWN;
  gint32 *running = event->stream->cpu < THR_MAX_CPUS ? &self->running[event->stream->cpu] : &unknown;
  gint32 tid = get_id (event, KEY_PREVIOUS, get_id (event, KEY_TID, *running));

  if (event->type->keys[KEY_TID] != ABSENT)
    describe_own_thread (self, event, tid);
  *running = get_id (event, KEY_NEXT, *running);
  return tid;
}

static void
add_event (ThrTranscriber *self, const bt_message *message)
{
  const bt_event *original = bt_message_event_borrow_event_const (message);
  const bt_event_class *class = bt_event_borrow_class_const (original);
  Event event = {
    g_hash_table_lookup (self->types, class),
    get_stream (self, bt_event_borrow_stream_const (original)),
    { bt_event_borrow_payload_field_const (original), bt_event_borrow_specific_context_field_const (original),
      bt_event_borrow_common_context_field_const (original) },
  };
  gint32 tid;

  if (event.type == NULL)
    event.type = add_type (self, class, event.stream->is_userspace);
  if (bt_message_event_borrow_stream_class_default_clock_class_const (message) != NULL
      && bt_clock_snapshot_get_ns_from_origin (bt_message_event_borrow_default_clock_snapshot_const (message),
                                               &event.time)
             != BT_CLOCK_SNAPSHOT_GET_NS_FROM_ORIGIN_STATUS_OK)
    bt_current_thread_clear_error ();

  tid = find_thread (self, &event);
  g_string_set_size (self->bytes, (gsize) THR_CTF_SLOT_SIZE * event.type->fields->len);
  for (guint i = 0; i < event.type->fields->len; i++)
    pack_field (self->bytes, &event, i);
  write_item ((ThrCtfItem){ THR_CTF_EVENT, event.stream->is_userspace, 0, event.stream->cpu, tid,
                            event.type->number, event.time },
              thr_text_from_buffer (self->bytes));
  if (event.type->keys[KEY_OTHER_TID] != ABSENT)
    describe_other_thread (&event);
}

void
thr_transcriber_add (ThrTranscriber *self, const bt_message *message)
{
  bt_message_type type = bt_message_get_type (message);

  if (type == BT_MESSAGE_TYPE_EVENT)
    add_event (self, message);
  else if (type == BT_MESSAGE_TYPE_PACKET_BEGINNING)
    begin_packet (self, bt_message_packet_beginning_borrow_packet_const (message));
  else if (type == BT_MESSAGE_TYPE_PACKET_END)
    end_packet (self, bt_message_packet_end_borrow_packet_const (message));
  else if (type == BT_MESSAGE_TYPE_DISCARDED_EVENTS)
    note_lost_events (self, message);
  else if (type == BT_MESSAGE_TYPE_DISCARDED_PACKETS)
    get_stream (self, bt_message_discarded_packets_borrow_stream_const (message))->has_loss = TRUE;
}
