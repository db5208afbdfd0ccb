/* Keeps the defaults and interning tables of one sequence. */

#include "core/import/perfetto/sequence.h"

#include "core/base/hash.h"

enum
{
  KERNEL_SYMBOLS = 26,
  DEFAULT_CLOCK = 58,
  SAMPLE_DEFAULTS = 12,
  EVENT_DEFAULTS = 11,
  DEFAULT_TRACK = 11,
};

/* Each event may walk them. */
#define MAX_EVENT_DEFAULTS_SIZE 1024

/* The fields of an entry. */
enum
{
  IID = 1,
  TEXT = 2,
  N_FIELDS
};

typedef struct
{
  guint64 iid;
  ThrPerfettoTable table;
  ThrPerfettoInterned interned; /* its message follows the struct */
} Entry;

#define COST_PER_BYTE 32
#define N_RECENT 256

/* Ids mostly count up from 1, and each event looks up a few. */
struct ThrPerfettoRecent
{
  Entry *entries[N_RECENT];
};

static Entry **
get_recent (const ThrPerfettoSequence *self, ThrPerfettoTable table, guint64 iid)
{
  return &self->recent->entries[(iid + (guint64) table * 59) % N_RECENT];
}

static guint
entry_hash (gconstpointer data)
{
  const Entry *entry = data;

  return thr_hash_number (entry->iid) + entry->table;
}

static gboolean
entry_equal (gconstpointer a, gconstpointer b)
{
  const Entry *left = a, *right = b;

  return left->iid == right->iid && left->table == right->table;
}

static void
clear_defaults (ThrPerfettoSequence *self)
{
  self->default_clock = 0;
  self->default_track = 0;
  self->n_changes++;
  g_clear_pointer (&self->event_defaults, g_bytes_unref);
  g_clear_pointer (&self->timebase, g_free);
}

static void
clear_tables (ThrPerfettoSequence *self)
{
  g_clear_pointer (&self->kernel_symbols, g_hash_table_unref);
  g_clear_pointer (&self->interned, g_hash_table_unref);
  g_clear_pointer (&self->recent, g_free);
}

ThrPerfettoSequence *
thr_perfetto_sequence_new (guint32 id)
{
  ThrPerfettoSequence *self = g_new0 (ThrPerfettoSequence, 1);

  self->id = id;
  return self;
}

void
thr_perfetto_sequence_free (ThrPerfettoSequence *self)
{
  clear_defaults (self);
  clear_tables (self);
  g_free (self);
}

static char *
read_timebase (ThrText sample_defaults)
{
  enum
  {
    TIMEBASE = 1,
    COUNTER = 4,
    NAME = 10
  };
  static const char *const counters[] = { [1] = "cpu-clock", [10] = "cycles", [11] = "instructions" };
  ThrText timebase = thr_wire_find (sample_defaults, TIMEBASE).bytes;
  ThrText name = thr_text_cut (thr_wire_find (timebase, NAME).bytes, THR_MAX_NAME_LENGTH);
  guint64 counter = thr_wire_find (timebase, COUNTER).value;

  if (name.length > 0)
    return g_strndup (name.data, name.length);
  return counter < G_N_ELEMENTS (counters) ? g_strdup (counters[counter]) : NULL;
}

static void
set_defaults (ThrPerfettoSequence *self, ThrText defaults)
{
  ThrText of_events = thr_wire_find (defaults, EVENT_DEFAULTS).bytes;

  clear_defaults (self);
  self->event_defaults = g_bytes_new (of_events.data, MIN (of_events.length, MAX_EVENT_DEFAULTS_SIZE));
  self->default_track = thr_wire_find (of_events, DEFAULT_TRACK).value;
  self->default_clock = thr_wire_find (defaults, DEFAULT_CLOCK).value;
  self->timebase = read_timebase (thr_wire_find (defaults, SAMPLE_DEFAULTS).bytes);
}

static ThrText
find_text (ThrText message)
{
  return thr_text_cut (thr_wire_find (message, TEXT).bytes, THR_MAX_SYMBOL_LENGTH);
}

static void
add_kernel_symbol (ThrPerfettoSequence *self, ThrText message, ThrStringPool *names)
{
  guint64 iid = thr_wire_find (message, IID).value;
  ThrText name = find_text (message);

  if (iid > G_MAXUINT32 || name.length == 0)
    return;

  if (self->kernel_symbols == NULL)
    self->kernel_symbols = g_hash_table_new (thr_direct_hash, NULL);
  g_hash_table_insert (self->kernel_symbols, GUINT_TO_POINTER (iid),
                       GUINT_TO_POINTER (thr_string_pool_intern (names, name) + 1));
}

/* Of a string, only that is kept, and at most @max_length bytes. For 0 the whole message is. */
static void
add_entry (ThrPerfettoSequence *self, ThrPerfettoTable table, ThrText message, gsize max_length)
{
  ThrWireField fields[N_FIELDS];
  ThrText kept;
  Entry *entry;

  thr_wire_unpack (message, fields, N_FIELDS);
  kept = max_length > 0 ? thr_text_cut (fields[TEXT].bytes, max_length) : message;
  entry = g_malloc (sizeof *entry + kept.length);
  *entry = (Entry){ fields[IID].value,
                    table,
                    { { memcpy (entry + 1, kept.data, kept.length), kept.length }, THR_STRING_NONE } };

  if (self->interned == NULL)
    {
      self->interned = g_hash_table_new_full (entry_hash, entry_equal, g_free, NULL);
      self->recent = g_new0 (struct ThrPerfettoRecent, 1);
    }
  *get_recent (self, table, entry->iid) = entry;
  g_hash_table_add (self->interned, entry);
}

static gboolean
add_interned_data (ThrPerfettoSequence *self, ThrText data, ThrStringPool *symbol_names)
{
  ThrWire wire = thr_wire_make (data);
  ThrWireField field;

  while (thr_wire_next (&wire, &field))
    switch (field.number)
      {
      case KERNEL_SYMBOLS:
        add_kernel_symbol (self, field.bytes, symbol_names);
        break;
      case THR_PERFETTO_LOG_MESSAGES:
      case THR_PERFETTO_ANNOTATION_STRINGS:
        add_entry (self, field.number, field.bytes, G_MAXSIZE);
        break;
      case THR_PERFETTO_CATEGORIES:
      case THR_PERFETTO_EVENT_NAMES:
      case THR_PERFETTO_ANNOTATION_NAMES:
      case THR_PERFETTO_CORRELATION_IDS:
      case THR_PERFETTO_FUNCTION_NAMES:
      case THR_PERFETTO_BUILD_IDS:
      case THR_PERFETTO_PATH_PARTS:
        add_entry (self, field.number, field.bytes, THR_MAX_SYMBOL_LENGTH);
        break;
      case THR_PERFETTO_SOURCE_LOCATIONS:
      case THR_PERFETTO_GPU_DESCRIPTORS:
      case THR_PERFETTO_FRAMES:
      case THR_PERFETTO_CALLSTACKS:
      case THR_PERFETTO_MAPPINGS:
        add_entry (self, field.number, field.bytes, 0);
        break;
      default:
        break;
      }
  return thr_wire_is_at_end (&wire);
}

guint64
thr_perfetto_sequence_reserve (ThrPerfettoSequence *self, const ThrPerfettoPacket *packet)
{
  guint64 reserved = self->largest_table_size;

  if (packet->clears_state)
    self->table_size = 0;
  if (!packet->has_interned_data)
    return 0;

  self->table_size += COST_PER_BYTE * (packet->bytes.length - packet->payload.length);
  self->largest_table_size = MAX (reserved, self->table_size + sizeof (struct ThrPerfettoRecent));
  return self->largest_table_size - reserved;
}

gboolean
thr_perfetto_sequence_update (ThrPerfettoSequence *self,
                              const ThrPerfettoPacket *packet,
                              ThrStringPool *symbol_names)
{
  ThrWire wire = thr_wire_make (packet->bytes);
  gboolean is_sound = TRUE;
  ThrText data;

  if (packet->follows_drop)
    {
      /* A healthy sequence says so of its first packet too. */
      self->n_drops += self->has_begun && !packet->starts_sequence;
      self->has_state = FALSE;
      clear_tables (self);
    }
  self->has_begun = TRUE;

  if (packet->clears_state)
    {
      self->has_state = TRUE;
      self->n_clears++;
      clear_defaults (self);
      clear_tables (self);
    }

  if (packet->has_defaults)
    set_defaults (self, packet->defaults);

  while (packet->has_interned_data && thr_perfetto_packet_next_interned_data (&wire, &data))
    is_sound &= add_interned_data (self, data, symbol_names);
  return is_sound;
}

ThrPerfettoInterned *
thr_perfetto_sequence_find (const ThrPerfettoSequence *self, ThrPerfettoTable table, guint64 iid)
{
  Entry **entry = self->interned != NULL ? get_recent (self, table, iid) : NULL;

  if (entry != NULL && G_UNLIKELY (*entry == NULL || (*entry)->iid != iid || (*entry)->table != table))
    *entry = g_hash_table_lookup (self->interned, &(Entry){ iid, table });
  return entry != NULL && *entry != NULL ? &(*entry)->interned : NULL;
}

ThrText
thr_perfetto_sequence_find_text (const ThrPerfettoSequence *self, ThrPerfettoTable table, guint64 iid)
{
  const ThrPerfettoInterned *interned = thr_perfetto_sequence_find (self, table, iid);

  return interned != NULL ? interned->message : THR_TEXT ("");
}
