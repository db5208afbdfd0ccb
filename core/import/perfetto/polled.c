/* Turns SysStats and ProcessStats into polled series, named as in /proc. */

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
add (const Poll *poll, ThrPolledKind kind, ThrText name, guint64 owner, guint64 value)
{
  thr_builder_add_polled (poll->builder, kind, name, (gint32) owner, poll->is_bytes,
                          (ThrSample){ poll->time, (gint64) value });
}

static void G_GNUC_PRINTF (3, 4) add_system (const Poll *poll, guint64 value, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_string_vprintf (poll->name, format, arguments);
  va_end (arguments);
  add (poll, THR_POLLED_SYSTEM, thr_text_from_buffer (poll->name), 0, value);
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
    add (poll, THR_POLLED_DEVICE_FREQUENCY, fields[KEY].bytes, 0, fields[VALUE].value);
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
    add (poll, THR_POLLED_CPU_FREQUENCY, THR_TEXT (""), cpu, value);
  for (guint gpu = 0; gpu < THR_MAX_CPUS && thr_wire_numbers_next (&gpus, &value); gpu++)
    add_system (poll, value, "gpu%u MHz", gpu);
}

/* By field number in SysStats: a message to read, or the name of a number. */
static const struct
{
  ReadFunc read;
  const char *name;
} system_fields[] = {
  [1] = { read_memory },
  [2] = { read_virtual_memory },
  [3] = { read_cpu_times },
  [4] = { .name = "forks" },
  [5] = { .name = "interrupts" },
  [7] = { .name = "softirqs" },
  [10] = { read_device_frequency },
  [15] = { read_thermal_zone },
  [16] = { read_idle_times },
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
      add (&(Poll){ poll->builder, poll->time, .is_bytes = values[i].unit == KIB }, THR_POLLED_PROCESS,
           thr_text_from_string (values[i].name), fields[KEY].value, fields[i].value * values[i].unit);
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
