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

/* The fields of an entry. */
enum
{
  IID = 1,
  TEXT = 2,
};

typedef struct
{
  guint64 iid;
  ThrPerfettoTable table;
  ThrPerfettoInterned interned; /* its message follows the struct */
} Entry;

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

ThrPerfettoSequence *
thr_perfetto_sequence_new (guint32 id)
{
  ThrPerfettoSequence *self = g_new0 (ThrPerfettoSequence, 1);

  self->id = id;
  return self;
}

static void
clear_defaults (ThrPerfettoSequence *self)
{
  self->default_clock = 0;
  self->default_track = 0;
  g_clear_pointer (&self->event_defaults, g_bytes_unref);
  g_clear_pointer (&self->timebase, g_free);
}

static void
clear_tables (ThrPerfettoSequence *self)
{
  g_clear_pointer (&self->kernel_symbols, g_hash_table_unref);
  g_clear_pointer (&self->interned, g_hash_table_unref);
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
  self->event_defaults = g_bytes_new (of_events.data, of_events.length);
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

static void
add_entry (ThrPerfettoSequence *self, ThrPerfettoTable table, ThrText message, ThrText kept)
{
  Entry *entry = g_malloc (sizeof *entry + kept.length);
  ThrText copy = { memcpy (entry + 1, kept.data, kept.length), kept.length };

  *entry = (Entry){ thr_wire_find (message, IID).value, table, { copy, THR_STRING_NONE } };
  if (self->interned == NULL)
    self->interned = g_hash_table_new_full (entry_hash, entry_equal, g_free, NULL);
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
        add_entry (self, field.number, field.bytes, thr_wire_find (field.bytes, TEXT).bytes);
        break;
      case THR_PERFETTO_CATEGORIES:
      case THR_PERFETTO_EVENT_NAMES:
      case THR_PERFETTO_ANNOTATION_NAMES:
      case THR_PERFETTO_CORRELATION_IDS:
      case THR_PERFETTO_FUNCTION_NAMES:
      case THR_PERFETTO_BUILD_IDS:
      case THR_PERFETTO_PATH_PARTS:
        add_entry (self, field.number, field.bytes, find_text (field.bytes));
        break;
      case THR_PERFETTO_SOURCE_LOCATIONS:
      case THR_PERFETTO_GPU_DESCRIPTORS:
      case THR_PERFETTO_FRAMES:
      case THR_PERFETTO_CALLSTACKS:
      case THR_PERFETTO_MAPPINGS:
        add_entry (self, field.number, field.bytes, field.bytes);
        break;
      default:
        break;
      }
  return thr_wire_is_at_end (&wire);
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
  Entry *entry = self->interned != NULL ? g_hash_table_lookup (self->interned, &(Entry){ iid, table }) : NULL;

  return entry != NULL ? &entry->interned : NULL;
}

ThrText
thr_perfetto_sequence_find_text (const ThrPerfettoSequence *self, ThrPerfettoTable table, guint64 iid)
{
  const ThrPerfettoInterned *interned = thr_perfetto_sequence_find (self, table, iid);

  return interned != NULL ? interned->message : THR_TEXT ("");
}
