/* Counters have the names that Android's documentation gives them. */

#include "core/import/perfetto/android.h"

#include "core/base/hash.h"
#include "core/model/frame.h"

#include <math.h>

#define NS_PER_MS 1000000

/* In bytes, in tables that may be about to double. */
#define ITEM_COST 128

/* A sample, until clocks are resolved. */
typedef struct
{
  ThrPerfettoStamp stamp;
  guint32 name;
  ThrCounterKind kind;
  ThrSample sample;
} Pending;

/* A power rail or a GPU counter. */
typedef struct
{
  guint32 name;
  gboolean holds_onwards;
  guint last_sample; /* its place in `samples` plus one, or 0 */
} Meter;

struct _ThrPerfettoAndroid
{
  ThrAppBuilder *app;
  ThrPerfettoClocks *clocks;
  GString *scratch;
  ThrStringPool *names; /* of counters */
  GArray *samples;      /* Pending */
  ThrStringPool *meter_keys;
  GArray *meters;
  GHashTable *open_frames; /* from a cookie to a thread */
  GHashTable *packages;    /* from a uid to a ThrStringPool of names */
};

ThrPerfettoAndroid *
thr_perfetto_android_new (ThrAppBuilder *app, ThrPerfettoClocks *clocks)
{
  ThrPerfettoAndroid self = {
    app,
    clocks,
    g_string_new (NULL),
    thr_string_pool_new (),
    g_array_new (FALSE, FALSE, sizeof (Pending)),
    thr_string_pool_new (),
    g_array_new (FALSE, FALSE, sizeof (Meter)),
    g_hash_table_new_full (thr_int64_hash, g_int64_equal, g_free, NULL),
    g_hash_table_new_full (thr_direct_hash, NULL, NULL, (GDestroyNotify) thr_string_pool_unref),
  };

  return g_memdup2 (&self, sizeof self);
}

void
thr_perfetto_android_free (ThrPerfettoAndroid *self)
{
  g_string_free (self->scratch, TRUE);
  thr_string_pool_unref (self->names);
  g_array_unref (self->samples);
  thr_string_pool_unref (self->meter_keys);
  g_array_unref (self->meters);
  g_hash_table_unref (self->open_frames);
  g_hash_table_unref (self->packages);
  g_free (self);
}

static void
put_integer (ThrPerfettoAndroid *self, const char *key, guint64 value)
{
  thr_app_builder_put_argument (self->app, thr_text_from_string (key),
                                (ThrValue){ THR_VALUE_SIGNED, .as_unsigned = value });
}

static void
put_text (ThrPerfettoAndroid *self, const char *key, ThrText text)
{
  thr_app_builder_put_argument (self->app, thr_text_from_string (key),
                                (ThrValue){ THR_VALUE_STRING, .as_string = text });
}

/* For a text that many events have. */
static void
put_name (ThrPerfettoAndroid *self, const char *key, ThrText text)
{
  thr_app_items_append_interned (self->app->items,
                                 thr_app_builder_intern (self->app, thr_text_from_string (key)),
                                 thr_app_builder_intern_name (self->app, text));
}

static gboolean
add_event (ThrPerfettoAndroid *self, const char *name, guint32 thread, ThrPerfettoStamp stamp, GError **error)
{
  ThrAppEvent event = { THR_APP_PLAIN, thr_app_builder_intern (self->app, thr_text_from_string (name)),
                        thr_app_builder_intern (self->app, THR_TEXT ("android")), THR_APP_NONE, thread };

  return thr_app_builder_add (self->app, &event, thr_perfetto_stamp_to_app_time (stamp), error);
}

static guint32
find_thread (ThrPerfettoAndroid *self, guint64 pid, guint64 tid)
{
  return thr_app_threads_find (self->app->threads, MAX ((gint32) pid, 0), MAX ((gint32) tid, 0));
}

/* Frames */

enum
{
  EXPECTED_DISPLAY = 1,
  ACTUAL_DISPLAY,
  EXPECTED_SURFACE,
  ACTUAL_SURFACE,
  FRAME_END,
};

/* Those of a surface frame. From the pid on, a display frame's come one earlier, or two after the layer. */
enum
{
  COOKIE = 1,
  TOKEN,
  DISPLAY_TOKEN,
  PID,
  LAYER,
  PRESENT,
  ON_TIME,
  GPU_COMPOSITION,
  JANK,
  N_FRAME_FIELDS
};

static void
put_outcome (ThrPerfettoAndroid *self, const ThrWireField *fields, gboolean is_surface)
{
  guint shift = is_surface ? 0 : 2;
  guint32 jank = (guint32) fields[JANK - shift].value;

  thr_jank_append_reasons (g_string_truncate (self->scratch, 0), jank, ", ");
  put_name (self, "jank", thr_text_from_buffer (self->scratch));
  put_name (self, "present", thr_text_from_string (thr_present_get_name (fields[PRESENT - shift].value)));
  put_integer (self, "jank_type", jank);
  put_integer (self, "on_time_finish", fields[ON_TIME - shift].value != 0);
  put_integer (self, "gpu_composition", fields[GPU_COMPOSITION - shift].value != 0);
}

static gboolean
add_frame (ThrPerfettoAndroid *self, ThrText payload, ThrPerfettoStamp stamp, GError **error)
{
  ThrWire wire = thr_wire_make (payload);
  ThrWireField part, fields[N_FRAME_FIELDS];
  gboolean is_surface, is_actual;
  guint64 pid;
  gpointer thread;

  /* Some devices write times that are negative, or nearly so. */
  if (!thr_wire_next (&wire, &part) || part.number > FRAME_END || stamp.nanoseconds > THR_TIME_MAX)
    return TRUE;

  thr_wire_unpack (part.bytes, fields, N_FRAME_FIELDS);
  if (part.number == FRAME_END)
    {
      if (!g_hash_table_lookup_extended (self->open_frames, &fields[COOKIE].value, NULL, &thread))
        return TRUE;
      g_hash_table_remove (self->open_frames, &fields[COOKIE].value);
      put_integer (self, "cookie", fields[COOKIE].value);
      return add_event (self, THR_FRAME_END_EVENT, GPOINTER_TO_UINT (thread), stamp, error);
    }

  is_surface = part.number >= EXPECTED_SURFACE;
  is_actual = part.number == ACTUAL_DISPLAY || part.number == ACTUAL_SURFACE;
  pid = fields[PID - !is_surface].value;
  thread = GUINT_TO_POINTER (find_thread (self, pid, pid));
  g_hash_table_insert (self->open_frames, g_memdup2 (&fields[COOKIE].value, sizeof (guint64)), thread);

  put_integer (self, "token", fields[TOKEN].value);
  if (is_actual)
    put_outcome (self, fields, is_surface);
  if (is_surface)
    {
      put_name (self, "layer", fields[LAYER].bytes);
      put_integer (self, "display_token", fields[DISPLAY_TOKEN].value);
    }
  put_integer (self, "cookie", fields[COOKIE].value);
  return add_event (self, is_actual ? THR_ACTUAL_FRAME_EVENT : THR_EXPECTED_FRAME_EVENT,
                    GPOINTER_TO_UINT (thread), stamp, error);
}

/* The log */

/* A line of the events buffer has these in place of a message. */
static ThrText
format_log_arguments (ThrText line, guint32 number, GString *text)
{
  enum
  {
    NAME = 1,
    INTEGER,
    REAL,
    STRING,
    N_FIELDS
  };
  ThrWire wire = thr_wire_make (line);
  ThrWireField fields[N_FIELDS];
  char real[G_ASCII_DTOSTR_BUF_SIZE * 2];
  ThrText argument;

  g_string_truncate (text, 0);
  while (thr_wire_next_bytes (&wire, number, &argument) && thr_wire_unpack (argument, fields, N_FIELDS))
    {
      thr_string_append (g_string_append (text, text->len > 0 ? " " : ""), fields[NAME].bytes);
      g_string_append_c (text, '=');
      if (fields[STRING].number != 0)
        {
          thr_string_append (g_string_append_c (text, '"'), fields[STRING].bytes);
          g_string_append_c (text, '"');
        }
      else if (fields[REAL].number != 0)
        g_string_append (text, g_ascii_formatd (real, sizeof real, "%f", thr_wire_get_real (&fields[REAL])));
      else if (fields[INTEGER].number != 0)
        thr_string_append_signed (text, (gint64) fields[INTEGER].value);
    }
  return thr_text_from_buffer (text);
}

static gboolean
add_log_line (ThrPerfettoAndroid *self, ThrText line, GError **error)
{
  enum
  {
    LINE_PID = 2,
    TID,
    TIME = 5,
    TAG,
    PRIORITY,
    MESSAGE,
    ARGUMENTS,
    N_FIELDS
  };
  ThrWireField fields[N_FIELDS];
  ThrText message;
  guint32 thread;

  thr_wire_unpack (line, fields, N_FIELDS);
  message = fields[MESSAGE].number != 0 ? fields[MESSAGE].bytes
                                        : format_log_arguments (line, ARGUMENTS, self->scratch);
  while (message.length > 0 && message.data[message.length - 1] == '\n')
    message.length--;

  put_integer (self, "priority", fields[PRIORITY].value != 0 ? fields[PRIORITY].value : THR_LOG_INFO);
  put_name (self, "tag", fields[TAG].bytes);
  put_text (self, "message", message);
  thread = find_thread (self, fields[LINE_PID].value, fields[TID].value);
  if (fields[LINE_PID].value == 0 && fields[TID].value == 0)
    thr_app_threads_get (self->app->threads, thread)->name =
        thr_app_builder_intern (self->app, THR_TEXT ("kernel"));
  return add_event (self, THR_LOG_EVENT, thread,
                    thr_perfetto_clocks_read (self->clocks, THR_PERFETTO_REALTIME, fields[TIME].value),
                    error);
}

static gboolean
add_log (ThrPerfettoAndroid *self, ThrText payload, GError **error)
{
  enum
  {
    LINES = 1
  };
  ThrWire wire = thr_wire_make (payload);
  ThrText line;

  while (thr_wire_next_bytes (&wire, LINES, &line))
    if (!add_log_line (self, line, error))
      return FALSE;
  return TRUE;
}

/* Counters */

static guint32
make_name (ThrPerfettoAndroid *self, const char *prefix, ThrText middle, const char *suffix)
{
  thr_string_append (g_string_assign (self->scratch, prefix), thr_text_cut (middle, THR_MAX_NAME_LENGTH));
  return thr_string_pool_intern (self->names, thr_text_from_buffer (g_string_append (self->scratch, suffix)));
}

static void
add_sample (ThrPerfettoAndroid *self,
            ThrPerfettoStamp stamp,
            guint32 name,
            ThrCounterKind kind,
            ThrSample sample)
{
  thr_builder_claim_memory (self->app->builder, ITEM_COST);
  g_array_append_vals (self->samples, &(Pending){ stamp, name, kind, sample }, 1);
}

static ThrSample
read_number (const ThrWireField *field)
{
  if (field->type == THR_WIRE_VARINT)
    return (ThrSample){ .value = (gint64) field->value };
  return (ThrSample){ .real = thr_wire_get_real (field), .is_real = TRUE };
}

static ThrSample
round_down (double value)
{
  return (ThrSample){ .value = (gint64) floor (CLAMP (value, -0x1p62, 0x1p62)) };
}

static void
add_battery (ThrPerfettoAndroid *self, ThrText payload, ThrPerfettoStamp stamp)
{
  enum
  {
    CHARGE = 1,
    CAPACITY,
    CURRENT,
    MEAN_CURRENT,
    NAME,
    ENERGY,
    VOLTAGE,
    POWER,
    N_FIELDS
  };
  static const char *const names[N_FIELDS] = {
    [CHARGE] = ".charge_uah",           [CAPACITY] = ".capacity_pct", [CURRENT] = ".current_ua",
    [MEAN_CURRENT] = ".current.avg_ua", [VOLTAGE] = ".voltage_uv",    [POWER] = ".power_mw",
  };
  ThrWireField fields[N_FIELDS];
  double voltage;

  thr_wire_unpack (payload, fields, N_FIELDS);
  voltage = (double) (gint64) fields[VOLTAGE].value;
  if (fields[CHARGE].number == 0 && fields[ENERGY].number != 0 && voltage > 0)
    fields[CHARGE] =
        (ThrWireField){ CHARGE,
                        .value = round_down ((double) (gint64) fields[ENERGY].value * 1e6 / voltage).value };
  fields[POWER] =
      (ThrWireField){ fields[CURRENT].number != 0 && fields[VOLTAGE].number != 0 ? POWER : 0,
                      .value =
                          round_down (fabs ((double) (gint64) fields[CURRENT].value * voltage) / 1e9).value };

  for (guint i = 0; i < N_FIELDS; i++)
    if (names[i] != NULL && fields[i].number != 0)
      add_sample (
          self, stamp,
          make_name (self, fields[NAME].bytes.length > 0 ? "batt." : "batt", fields[NAME].bytes, names[i]),
          THR_COUNTER_MEASURED, read_number (&fields[i]));
}

/* It has no name until it is described. */
static Meter *
get_meter (ThrPerfettoAndroid *self, guint64 kind, guint64 group, guint64 number)
{
  const guint64 key[] = { kind, group, number };
  guint32 id = thr_string_pool_intern (self->meter_keys, (ThrText){ (const char *) key, sizeof key });

  if (id == self->meters->len)
    {
      thr_builder_claim_memory (self->app->builder, ITEM_COST + THR_MAX_NAME_LENGTH);
      g_array_append_vals (self->meters, &(Meter){ THR_STRING_NONE }, 1);
    }
  return &g_array_index (self->meters, Meter, id);
}

static void
add_rails (ThrPerfettoAndroid *self, ThrText payload, ThrPerfettoStamp stamp)
{
  enum
  {
    RAILS = 1,
    READINGS,
    SESSION,
    INDEX = 1,
    NAME = 2,
    MILLISECONDS = 2,
    ENERGY,
    N_FIELDS
  };
  guint64 session = thr_wire_find (payload, SESSION).value;
  ThrWire rails = thr_wire_make (payload), readings = rails;
  ThrWireField fields[N_FIELDS];
  ThrText message;

  while (thr_wire_next_bytes (&rails, RAILS, &message) && thr_wire_unpack (message, fields, N_FIELDS))
    get_meter (self, THR_PERFETTO_POWER_RAILS, session, fields[INDEX].value)->name =
        make_name (self, "power.", fields[NAME].bytes, "_uws");

  while (thr_wire_next_bytes (&readings, READINGS, &message) && thr_wire_unpack (message, fields, N_FIELDS))
    {
      guint32 name = get_meter (self, THR_PERFETTO_POWER_RAILS, session, fields[INDEX].value)->name;

      if (name != THR_STRING_NONE)
        add_sample (self,
                    fields[MILLISECONDS].number != 0 ? thr_perfetto_clocks_read (
                        self->clocks, THR_PERFETTO_BOOTTIME, fields[MILLISECONDS].value * NS_PER_MS)
                                                     : stamp,
                    name, THR_COUNTER_ENERGY, read_number (&fields[ENERGY]));
    }
}

enum
{
  GPU_DESCRIPTOR = 1,
  GPU_VALUES,
  GPU_DESCRIPTOR_IID = 4,
  GPU_SPECS = 1,
  GPU_COUNTER_ID = 1,
};

static void
describe_gpu_counters (ThrPerfettoAndroid *self, ThrText descriptor, guint64 group)
{
  enum
  {
    NAME = 2,
    DIRECTION = 11,
    N_FIELDS,
    FORWARDS = 2
  };
  ThrWire wire = thr_wire_make (descriptor);
  ThrWireField fields[N_FIELDS];
  ThrText spec;

  while (thr_wire_next_bytes (&wire, GPU_SPECS, &spec) && thr_wire_unpack (spec, fields, N_FIELDS))
    {
      Meter *meter = get_meter (self, THR_PERFETTO_GPU_COUNTERS, group, fields[GPU_COUNTER_ID].value);

      meter->name = make_name (self, "", fields[NAME].bytes, "");
      meter->holds_onwards = fields[DIRECTION].value == FORWARDS;
    }
}

/* An interned descriptor has counter ids of its own. Returns a number that stands for it, or 0. */
static guint64
find_gpu_group (ThrPerfettoAndroid *self, const ThrPerfettoSequence *sequence, guint64 iid)
{
  enum
  {
    DESCRIPTOR = 2
  };
  ThrPerfettoInterned *interned = thr_perfetto_sequence_find (sequence, THR_PERFETTO_GPU_DESCRIPTORS, iid);

  if (interned == NULL)
    return 0;
  if (interned->resolved == THR_STRING_NONE)
    {
      interned->resolved = thr_string_pool_intern (self->names, interned->message);
      describe_gpu_counters (self, thr_wire_find (interned->message, DESCRIPTOR).bytes,
                             interned->resolved + 1);
    }
  return interned->resolved + 1;
}

/* A value is mostly for the time since the one before. Nothing is known after the last, which has 0. */
static void
add_gpu_counters (ThrPerfettoAndroid *self,
                  ThrText payload,
                  const ThrPerfettoSequence *sequence,
                  ThrPerfettoStamp stamp)
{
  enum
  {
    INTEGER = 2,
    REAL,
    N_FIELDS
  };
  guint64 group = find_gpu_group (self, sequence, thr_wire_find (payload, GPU_DESCRIPTOR_IID).value);
  ThrWire wire = thr_wire_make (payload);
  ThrWireField fields[N_FIELDS];
  ThrText message;

  describe_gpu_counters (self, thr_wire_find (payload, GPU_DESCRIPTOR).bytes, 0);
  while (thr_wire_next_bytes (&wire, GPU_VALUES, &message) && thr_wire_unpack (message, fields, N_FIELDS))
    {
      Meter *meter = get_meter (self, THR_PERFETTO_GPU_COUNTERS, group, fields[GPU_COUNTER_ID].value);
      ThrSample sample = read_number (&fields[fields[REAL].number != 0 ? REAL : INTEGER]);

      if (meter->name == THR_STRING_NONE)
        {
          g_autofree char *name = g_strdup_printf ("GPU counter %u", (guint) fields[GPU_COUNTER_ID].value);

          meter->name = thr_string_pool_intern (self->names, thr_text_from_string (name));
        }
      if (!meter->holds_onwards && meter->last_sample > 0)
        g_array_index (self->samples, Pending, meter->last_sample - 1).sample = sample;
      add_sample (self, stamp, meter->name, THR_COUNTER_MEASURED,
                  meter->holds_onwards ? sample : (ThrSample){ 0 });
      meter->last_sample = self->samples->len;
    }
}

void
thr_perfetto_android_finish (ThrPerfettoAndroid *self)
{
  for (guint i = 0; i < self->samples->len; i++)
    {
      Pending *pending = &g_array_index (self->samples, Pending, i);

      pending->sample.time = thr_perfetto_stamp_convert (pending->stamp);
      if (!pending->sample.is_real || isfinite (pending->sample.real))
        thr_builder_add_sample (self->app->builder, THR_OWNER_DEVICES, 0, pending->kind,
                                thr_string_pool_get (self->names, pending->name), pending->sample);
    }
}

/* Packages */

/* The quotient is the user. */
#define UIDS_PER_USER 100000

static void
add_packages (ThrPerfettoAndroid *self, ThrText payload)
{
  enum
  {
    PACKAGES = 1,
    NAME = 1,
    UID,
    PACKAGE_COST = 2048
  };
  ThrWire wire = thr_wire_make (payload);
  ThrText package;

  while (thr_wire_next_bytes (&wire, PACKAGES, &package)
         && thr_builder_claim_memory (self->app->builder, PACKAGE_COST))
    {
      gpointer uid = GUINT_TO_POINTER (thr_wire_find (package, UID).value % UIDS_PER_USER);

      if (!g_hash_table_contains (self->packages, uid))
        g_hash_table_insert (self->packages, uid, thr_string_pool_new ());
      thr_string_pool_intern (g_hash_table_lookup (self->packages, uid),
                              thr_text_cut (thr_wire_find (package, NAME).bytes, THR_MAX_NAME_LENGTH));
    }
}

/* Where packages share a uid, a process is only that of the one that it is named after. */
void
thr_perfetto_android_find_package (ThrPerfettoAndroid *self, gint32 pid, guint64 uid, ThrText name)
{
  const ThrStringPool *names = g_hash_table_lookup (self->packages, GUINT_TO_POINTER (uid % UIDS_PER_USER));
  ThrText rest = name;
  guint32 id;

  if (names == NULL)
    return;
  id = thr_string_pool_count (names) == 1 ? 0 : thr_string_pool_find (names, thr_text_split (&rest, ':'));
  if (id != THR_STRING_NONE && !thr_text_equal (thr_string_pool_get (names, id), name))
    thr_builder_add_process_label (self->app->builder, pid, thr_string_pool_get (names, id));
}

gboolean
thr_perfetto_android_add (ThrPerfettoAndroid *self,
                          const ThrPerfettoPacket *packet,
                          const ThrPerfettoSequence *sequence,
                          ThrPerfettoStamp stamp,
                          GError **error)
{
  if (packet->kind == THR_PERFETTO_FRAME_TIMELINE)
    return add_frame (self, packet->payload, stamp, error);
  if (packet->kind == THR_PERFETTO_LOG)
    return add_log (self, packet->payload, error);

  if (packet->kind == THR_PERFETTO_BATTERY)
    add_battery (self, packet->payload, stamp);
  else if (packet->kind == THR_PERFETTO_POWER_RAILS)
    add_rails (self, packet->payload, stamp);
  else if (packet->kind == THR_PERFETTO_GPU_COUNTERS)
    add_gpu_counters (self, packet->payload, sequence, stamp);
  else
    add_packages (self, packet->payload);
  return TRUE;
}
