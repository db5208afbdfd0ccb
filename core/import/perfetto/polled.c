/* Names each value as its file in /proc does. */

#include "core/import/perfetto/polled.h"

#include "core/import/perfetto/wire.h"

#define KIB 1024

/* Most messages here are pairs. */
enum
{
  KEY = 1,
  VALUE = 2,
  N_PAIR_FIELDS
};

typedef struct
{
  ThrBuilder *builder;
  ThrTime time;
  GString *name;
  gboolean is_bytes;
} Poll;

typedef void (*ReadFunc) (const Poll *poll, ThrText message);

static const char *const memory_names[] = {
  NULL,
  "MemTotal",
  "MemFree",
  "MemAvailable",
  "Buffers",
  "Cached",
  "SwapCached",
  "Active",
  "Inactive",
  "Active(anon)",
  "Inactive(anon)",
  "Active(file)",
  "Inactive(file)",
  "Unevictable",
  "Mlocked",
  "SwapTotal",
  "SwapFree",
  "Dirty",
  "Writeback",
  "AnonPages",
  "Mapped",
  "Shmem",
  "Slab",
  "SReclaimable",
  "SUnreclaim",
  "KernelStack",
  "PageTables",
  "CommitLimit",
  "Committed_AS",
  "VmallocTotal",
  "VmallocUsed",
  "VmallocChunk",
  "CmaTotal",
  "CmaFree",
};

static void
add (const Poll *poll, ThrOwnerKind owner_kind, guint64 owner, ThrText name, guint64 value)
{
  thr_builder_add_sample (poll->builder, owner_kind, (gint32) owner,
                          poll->is_bytes ? THR_COUNTER_BYTES : THR_COUNTER_PLAIN, name,
                          (ThrSample){ poll->time, .value = (gint64) value });
}

static void G_GNUC_PRINTF (3, 4) add_system (const Poll *poll, guint64 value, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_string_vprintf (poll->name, format, arguments);
  va_end (arguments);
  add (poll, THR_OWNER_SYSTEM, 0, thr_text_from_buffer (poll->name), value);
}

/* The precision with which to print a name from the file. */
static int
clip (ThrText name)
{
  return (int) MIN (name.length, 255);
}

static void
read_memory (const Poll *poll, ThrText message)
{
  guint32 key = thr_wire_find (message, KEY).value;
  guint64 bytes = thr_wire_find (message, VALUE).value * KIB;
  const Poll memory = { poll->builder, poll->time, poll->name, TRUE };

  if (key > 0 && key < G_N_ELEMENTS (memory_names))
    add_system (&memory, bytes, "%s", memory_names[key]);
  else
    add_system (&memory, bytes, "meminfo %u", key);
}

static void
read_virtual_memory (const Poll *poll, ThrText message)
{
  add_system (poll, thr_wire_find (message, VALUE).value, "vmstat %u",
              (guint) thr_wire_find (message, KEY).value);
}

static void
read_cpu_times (const Poll *poll, ThrText message)
{
  static const char *const names[] = { [2] = "user", "nice", "system",  "idle",
                                       "iowait",     "irq",  "softirq", "steal" };
  ThrWireField fields[G_N_ELEMENTS (names)];

  thr_wire_unpack (message, fields, G_N_ELEMENTS (fields));
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (names[i] != NULL && fields[i].number != 0)
      add_system (poll, fields[i].value, "cpu%u %s ns", (guint) fields[KEY].value, names[i]);
}

static void
read_device_frequency (const Poll *poll, ThrText message)
{
  ThrWireField fields[N_PAIR_FIELDS];

  if (thr_wire_unpack (message, fields, N_PAIR_FIELDS) && fields[VALUE].number != 0)
    thr_builder_add_sample (poll->builder, THR_OWNER_DEVICES, 0, THR_COUNTER_DEVICE_FREQUENCY,
                            fields[KEY].bytes,
                            (ThrSample){ poll->time, .value = (gint64) fields[VALUE].value });
}

static void
read_thermal_zone (const Poll *poll, ThrText message)
{
  enum
  {
    TYPE = 3
  };
  ThrText zone = thr_wire_find (message, KEY).bytes, type = thr_wire_find (message, TYPE).bytes;
  ThrText name = type.length > 0 ? type : zone;

  add_system (poll, thr_wire_find (message, VALUE).value, "%.*s temperature", clip (name), name.data);
}

static void
read_idle_times (const Poll *poll, ThrText message)
{
  guint cpu = thr_wire_find (message, KEY).value;
  ThrWire wire = thr_wire_make (message);
  ThrText entry;

  while (thr_wire_next_bytes (&wire, VALUE, &entry))
    {
      ThrText state = thr_wire_find (entry, KEY).bytes;

      add_system (poll, thr_wire_find (entry, VALUE).value, "cpu%u %.*s us", cpu, clip (state), state.data);
    }
}

static void
read_interrupt_count (const Poll *poll, ThrText message)
{
  add_system (poll, thr_wire_find (message, VALUE).value, "irq %d count",
              (int) thr_wire_find (message, KEY).value);
}

static void
read_softirq_count (const Poll *poll, ThrText message)
{
  add_system (poll, thr_wire_find (message, VALUE).value, "softirq %d count",
              (int) thr_wire_find (message, KEY).value);
}

static void
read_free_blocks (const Poll *poll, ThrText message)
{
  enum
  {
    NODE = 1,
    ZONE,
    COUNTS,
    MAX_ORDERS = 32
  };
  ThrText node = thr_wire_find (message, NODE).bytes, zone = thr_wire_find (message, ZONE).bytes;
  ThrWireNumbers counts = thr_wire_numbers_make (message, COUNTS);
  guint64 count;

  for (guint order = 0; order < MAX_ORDERS && thr_wire_numbers_next (&counts, &count); order++)
    add_system (poll, count, "node %.*s %.*s free order %u", clip (node), node.data, clip (zone), zone.data,
                order);
}

/* The numbers of a message that starts with a name, by the names that @words has for their fields. */
static void
read_named_numbers (const Poll *poll,
                    ThrText message,
                    const char *kind,
                    const char *const *words,
                    guint n_words)
{
  ThrText name = thr_wire_find (message, KEY).bytes;
  ThrWire wire = thr_wire_make (message);
  ThrWireField field;

  while (thr_wire_next (&wire, &field))
    if (field.number < n_words && words[field.number] != NULL)
      add_system (poll, field.value, "%s %.*s %s", kind, clip (name), name.data, words[field.number]);
}

static void
read_disk (const Poll *poll, ThrText message)
{
  static const char *const words[] = { [2] = "read sectors", "read ms",    "written sectors", "write ms",
                                       "discarded sectors",  "discard ms", "flushes",         "flush ms" };

  read_named_numbers (poll, message, "disk", words, G_N_ELEMENTS (words));
}

static void
read_slab (const Poll *poll, ThrText message)
{
  static const char *const words[] = { [2] = "pages each", "slabs" };

  read_named_numbers (poll, message, "slab", words, G_N_ELEMENTS (words));
}

static void
read_pressure (const Poll *poll, ThrText message)
{
  static const char *const resources[] = { "cpu", "io", "memory" };
  guint64 index = thr_wire_find (message, KEY).value - 1;

  if (index / 2 < G_N_ELEMENTS (resources))
    add_system (poll, thr_wire_find (message, VALUE).value, "pressure %s %s ns", resources[index / 2],
                index % 2 == 0 ? "some" : "full");
}

static void
read_frequencies (const Poll *poll, ThrText stats)
{
  enum
  {
    CPU_FREQUENCIES = 11,
    GPU_FREQUENCIES = 17
  };
  ThrWireNumbers cpus = thr_wire_numbers_make (stats, CPU_FREQUENCIES);
  ThrWireNumbers gpus = thr_wire_numbers_make (stats, GPU_FREQUENCIES);
  guint64 value;

  for (guint cpu = 0; cpu < THR_MAX_CPUS && thr_wire_numbers_next (&cpus, &value); cpu++)
    thr_builder_add_sample (poll->builder, THR_OWNER_CPU, (gint32) cpu, THR_COUNTER_CPU_FREQUENCY,
                            THR_TEXT (""), (ThrSample){ poll->time, .value = (gint64) value });
  for (guint gpu = 0; gpu < THR_MAX_CPUS && thr_wire_numbers_next (&gpus, &value); gpu++)
    add_system (poll, value, "gpu%u MHz", gpu);
}

/* By field number in SysStats: a message to read, or the name of a number. */
static const struct
{
  ReadFunc read;
  const char *name;
} system_fields[] = {
  [1] = { read_memory },        [2] = { read_virtual_memory },  [3] = { read_cpu_times },
  [4] = { .name = "forks" },    [5] = { .name = "interrupts" }, [6] = { read_interrupt_count },
  [7] = { .name = "softirqs" }, [8] = { read_softirq_count },   [10] = { read_device_frequency },
  [12] = { read_free_blocks },  [13] = { read_disk },           [14] = { read_pressure },
  [15] = { read_thermal_zone }, [16] = { read_idle_times },     [18] = { read_slab },
};

gboolean
thr_perfetto_read_system_stats (ThrBuilder *builder, ThrText stats, ThrTime time)
{
  g_autoptr (GString) name = g_string_new (NULL);
  const Poll poll = { builder, time, name };
  ThrWire wire = thr_wire_make (stats);
  ThrWireField field;

  read_frequencies (&poll, stats);
  while (thr_wire_next (&wire, &field))
    {
      if (field.number >= G_N_ELEMENTS (system_fields))
        continue;
      if (!thr_wire_is_whole (field.bytes) && system_fields[field.number].read != NULL)
        return FALSE;

      if (system_fields[field.number].read != NULL)
        system_fields[field.number].read (&poll, field.bytes);
      else if (system_fields[field.number].name != NULL)
        add_system (&poll, field.value, "%s", system_fields[field.number].name);
    }
  return thr_wire_is_at_end (&wire);
}

static gboolean
read_process (const Poll *poll, ThrText message)
{
  static const struct
  {
    const char *name;
    guint64 unit;
  } values[] = {
    [2] = { "VmSize", KIB },
    { "VmRSS", KIB },
    { "RssAnon", KIB },
    { "RssFile", KIB },
    { "RssShmem", KIB },
    { "VmSwap", KIB },
    [10] = { "oom_score_adj", 1 },
  };
  ThrWireField fields[G_N_ELEMENTS (values)];

  if (!thr_wire_unpack (message, fields, G_N_ELEMENTS (fields)))
    return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    if (values[i].name != NULL && fields[i].number != 0)
      add (&(Poll){ poll->builder, poll->time, .is_bytes = values[i].unit == KIB }, THR_OWNER_PROCESS,
           fields[KEY].value, thr_text_from_string (values[i].name), fields[i].value * values[i].unit);
  return TRUE;
}

gboolean
thr_perfetto_read_process_stats (ThrBuilder *builder, ThrText stats, ThrTime time)
{
  enum
  {
    PROCESSES = 1
  };
  const Poll poll = { builder, time };
  ThrWire wire = thr_wire_make (stats);
  gboolean is_sound = TRUE;
  ThrText process;

  while (thr_wire_next_bytes (&wire, PROCESSES, &process))
    is_sound &= read_process (&poll, process);
  return is_sound && thr_wire_is_at_end (&wire);
}
