/* Resolves a callstack through its sequence's frames, mappings and names. Modules, frames
 * and stacks are interned as the bytes of small structs and arrays of ids. */

#include "core/import/perfetto/stacks.h"

#include "core/base/hash.h"
#include "core/model/ids.h"

/* Keeps the defaults and interning tables of one sequence. */

enum
{
  KERNEL_SYMBOLS = 26,
  DEFAULT_CLOCK = 58,
  SAMPLE_DEFAULTS = 12,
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
  clear_defaults (self);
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
      case THR_PERFETTO_FUNCTION_NAMES:
      case THR_PERFETTO_BUILD_IDS:
      case THR_PERFETTO_PATH_PARTS:
        add_entry (self, field.number, field.bytes, find_text (field.bytes));
        break;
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
      clear_defaults (self);
      clear_tables (self);
    }

  if (packet->has_defaults)
    set_defaults (self, packet->defaults);

  while (packet->has_interned_data && thr_perfetto_packet_next_interned_data (&wire, &data))
    is_sound &= add_interned_data (self, data, symbol_names);
  return is_sound;
}

/* NULL if there is no such entry. It lasts until the next update. */
static ThrPerfettoInterned *
sequence_find (const ThrPerfettoSequence *self, ThrPerfettoTable table, guint64 iid)
{
  Entry *entry = self->interned != NULL ? g_hash_table_lookup (self->interned, &(Entry){ iid, table }) : NULL;

  return entry != NULL ? &entry->interned : NULL;
}

/* The string of an entry in a table of strings; empty if there is none. */
static ThrText
sequence_find_text (const ThrPerfettoSequence *self, ThrPerfettoTable table, guint64 iid)
{
  const ThrPerfettoInterned *interned = sequence_find (self, table, iid);

  return interned != NULL ? interned->message : THR_TEXT ("");
}

#define MAX_INLINE_DEPTH 256

/* Of a stack, with inlined functions. The recorder unwinds 1,000 frames. Those at the root are cut. */
#define MAX_DEPTH 4096

typedef struct
{
  guint32 path, build_id; /* in `texts` */
} Module;

typedef struct
{
  Module module;
  guint64 address;
} Place;

typedef struct
{
  Place place;
  guint64 function; /* in `texts`; 64 bits, so that the struct has no padding */
} Frame;

typedef struct
{
  guint32 functions; /* in `lists`, of `texts`: those inlined here, then the one that holds them */
  gboolean in_kernel;
} FrameNames;

struct _ThrPerfettoStacks
{
  ThrStringPool *texts;
  ThrStringPool *frames;        /* Frame */
  ThrStringPool *lists;         /* arrays of ids; a stack's are of `frames`, outermost first */
  ThrStringPool *symbolized;    /* Place */
  GArray *symbolized_functions; /* for each of those, an id in `lists` */
  GArray *frame_names;          /* FrameNames for each of `frames` */
};

#define STRUCT_TEXT(value) ((ThrText){ (const char *) &(value), sizeof (value) })

ThrPerfettoStacks *
thr_perfetto_stacks_new (void)
{
  ThrPerfettoStacks *self = g_new (ThrPerfettoStacks, 1);

  self->texts = thr_string_pool_new ();
  self->frames = thr_string_pool_new ();
  self->lists = thr_string_pool_new ();
  self->symbolized = thr_string_pool_new ();
  self->symbolized_functions = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->frame_names = g_array_new (FALSE, FALSE, sizeof (FrameNames));
  return self;
}

void
thr_perfetto_stacks_free (ThrPerfettoStacks *self)
{
  thr_string_pool_unref (self->texts);
  thr_string_pool_unref (self->frames);
  thr_string_pool_unref (self->lists);
  thr_string_pool_unref (self->symbolized);
  g_array_unref (self->symbolized_functions);
  g_array_unref (self->frame_names);
  g_free (self);
}

static guint32
add_text (ThrPerfettoStacks *self, ThrText text)
{
  return thr_string_pool_intern (self->texts, thr_text_cut (text, THR_MAX_SYMBOL_LENGTH));
}

static guint32
add_list (ThrPerfettoStacks *self, const guint32 *ids, gsize length)
{
  return thr_string_pool_intern (self->lists,
                                 (ThrText){ length > 0 ? (const char *) ids : "", length * sizeof *ids });
}

static gsize
list_get_length (ThrText list)
{
  return list.length / sizeof (guint32);
}

static guint32
list_get (ThrText list, gsize index)
{
  return thr_load_u32 (list.data + index * sizeof (guint32), G_BYTE_ORDER == G_BIG_ENDIAN);
}

static guint32
add_path (ThrPerfettoStacks *self, const ThrPerfettoSequence *sequence, ThrText mapping)
{
  enum
  {
    PATH_PARTS = 7
  };
  g_autoptr (GString) path = g_string_new (NULL);
  ThrWireNumbers parts = thr_wire_numbers_make (mapping, PATH_PARTS);
  guint64 iid;

  while (path->len < THR_MAX_SYMBOL_LENGTH && thr_wire_numbers_next (&parts, &iid))
    {
      ThrText part = sequence_find_text (sequence, THR_PERFETTO_PATH_PARTS, iid);

      g_string_append_c (path, '/');
      thr_string_append (path, part);
    }
  return add_text (self, thr_text_from_buffer (path));
}

static Module
resolve_module (ThrPerfettoStacks *self, const ThrPerfettoSequence *sequence, guint64 iid)
{
  enum
  {
    BUILD_ID = 2
  };
  ThrPerfettoInterned *mapping = sequence_find (sequence, THR_PERFETTO_MAPPINGS, iid);
  ThrText list;

  if (mapping == NULL)
    return (Module){ add_text (self, THR_TEXT ("")), add_text (self, THR_TEXT ("")) };

  if (mapping->resolved == THR_STRING_NONE)
    {
      guint64 build_id = thr_wire_find (mapping->message, BUILD_ID).value;
      guint32 ids[2];

      ids[0] = add_path (self, sequence, mapping->message);
      ids[1] = add_text (self, sequence_find_text (sequence, THR_PERFETTO_BUILD_IDS, build_id));
      mapping->resolved = add_list (self, ids, G_N_ELEMENTS (ids));
    }

  list = thr_string_pool_get (self->lists, mapping->resolved);
  return (Module){ list_get (list, 0), list_get (list, 1) };
}

static guint32
add_frame (ThrPerfettoStacks *self, const ThrPerfettoSequence *sequence, ThrText message)
{
  enum
  {
    FUNCTION = 2,
    MAPPING,
    ADDRESS,
    N_FIELDS
  };
  ThrWireField fields[N_FIELDS];
  Frame frame;

  thr_wire_unpack (message, fields, N_FIELDS);
  frame.place = (Place){ resolve_module (self, sequence, fields[MAPPING].value), fields[ADDRESS].value };
  frame.function =
      add_text (self, sequence_find_text (sequence, THR_PERFETTO_FUNCTION_NAMES, fields[FUNCTION].value));
  return thr_string_pool_intern (self->frames, STRUCT_TEXT (frame));
}

static guint32
resolve_frame (ThrPerfettoStacks *self, const ThrPerfettoSequence *sequence, guint64 iid)
{
  ThrPerfettoInterned *frame = sequence_find (sequence, THR_PERFETTO_FRAMES, iid);

  if (frame == NULL)
    return add_frame (self, sequence, THR_TEXT (""));
  if (frame->resolved == THR_STRING_NONE)
    frame->resolved = add_frame (self, sequence, frame->message);
  return frame->resolved;
}

static guint32
add_stack (ThrPerfettoStacks *self, const ThrPerfettoSequence *sequence, ThrText message)
{
  enum
  {
    FRAMES = 2
  };
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (guint32));
  ThrWireNumbers iids = thr_wire_numbers_make (message, FRAMES);
  gsize n_left = 0;
  guint64 iid;

  for (ThrWireNumbers ahead = iids; thr_wire_numbers_next (&ahead, &iid);)
    n_left++;
  while (thr_wire_numbers_next (&iids, &iid))
    if (n_left-- <= MAX_DEPTH)
      g_array_append_vals (frames, &(guint32){ resolve_frame (self, sequence, iid) }, 1);
  return add_list (self, (gconstpointer) frames->data, frames->len);
}

guint32
thr_perfetto_stacks_add (ThrPerfettoStacks *self, const ThrPerfettoSequence *sequence, guint64 iid)
{
  ThrPerfettoInterned *stack = sequence_find (sequence, THR_PERFETTO_CALLSTACKS, iid);

  if (stack == NULL)
    return add_list (self, NULL, 0);
  if (stack->resolved == THR_STRING_NONE)
    stack->resolved = add_stack (self, sequence, stack->message);
  return stack->resolved;
}

static void
add_address_symbols (ThrPerfettoStacks *self, Module module, ThrText message)
{
  enum
  {
    ADDRESS = 1,
    LINES = 2,
    LINE_FUNCTION = 1
  };
  Place place = { module, thr_wire_find (message, ADDRESS).value };
  ThrWire wire = thr_wire_make (message);
  guint32 functions[MAX_INLINE_DEPTH];
  gsize count = 0;
  ThrText line;

  while (count < MAX_INLINE_DEPTH && thr_wire_next_bytes (&wire, LINES, &line))
    {
      ThrText function = thr_wire_find (line, LINE_FUNCTION).bytes;

      if (function.length > 0)
        functions[count++] = add_text (self, function);
    }

  if (count > 0
      && thr_string_pool_intern (self->symbolized, STRUCT_TEXT (place)) == self->symbolized_functions->len)
    g_array_append_vals (self->symbolized_functions, &(guint32){ add_list (self, functions, count) }, 1);
}

gboolean
thr_perfetto_stacks_add_symbols (ThrPerfettoStacks *self, ThrText module)
{
  enum
  {
    PATH = 1,
    BUILD_ID,
    ADDRESSES
  };
  Module ids = { add_text (self, thr_wire_find (module, PATH).bytes),
                 add_text (self, thr_wire_find (module, BUILD_ID).bytes) };
  ThrWire wire = thr_wire_make (module);
  ThrText message;

  while (thr_wire_next_bytes (&wire, ADDRESSES, &message))
    add_address_symbols (self, ids, message);
  return thr_wire_is_at_end (&wire);
}

/* For a frame with no function: "libc.so+0x4f2a". */
static guint32
add_place_name (ThrPerfettoStacks *self, Place place)
{
  const char *path = thr_string_pool_get (self->texts, place.module.path).data;
  const char *slash = strrchr (path, '/');
  g_autofree char *name = NULL;

  if (slash == NULL)
    return add_text (self, THR_TEXT ("[unknown]"));

  name = g_strdup_printf ("%.255s+0x%" G_GINT64_MODIFIER "x", slash + 1, place.address);
  return add_text (self, thr_text_from_string (name));
}

static guint32
find_functions (ThrPerfettoStacks *self, Frame frame)
{
  guint32 symbolized = thr_string_pool_find (self->symbolized, STRUCT_TEXT (frame.place));
  guint32 function = frame.function;

  if (symbolized != THR_STRING_NONE)
    return g_array_index (self->symbolized_functions, guint32, symbolized);

  if (thr_string_pool_get (self->texts, function).length == 0)
    function = add_place_name (self, frame.place);
  return add_list (self, &function, 1);
}

void
thr_perfetto_stacks_finish (ThrPerfettoStacks *self)
{
  guint32 kernel = add_text (self, THR_TEXT ("/kernel"));

  for (guint32 id = 0; id < thr_string_pool_count (self->frames); id++)
    {
      FrameNames names;
      Frame frame;

      memcpy (&frame, thr_string_pool_get (self->frames, id).data, sizeof frame);
      names = (FrameNames){ find_functions (self, frame), frame.place.module.path == kernel };
      g_array_append_val (self->frame_names, names);
    }
}

void
thr_perfetto_stacks_foreach_frame (const ThrPerfettoStacks *self,
                                   guint32 stack,
                                   ThrFrameFunc func,
                                   gpointer data)
{
  ThrText frames = thr_string_pool_get (self->lists, stack);
  gsize n_visited = 0;

  for (gsize depth = list_get_length (frames); depth > 0 && n_visited < MAX_DEPTH; depth--)
    {
      FrameNames names = g_array_index (self->frame_names, FrameNames, list_get (frames, depth - 1));
      ThrText functions = thr_string_pool_get (self->lists, names.functions);

      for (gsize i = 0; i < list_get_length (functions) && n_visited < MAX_DEPTH; i++, n_visited++)
        func (thr_string_pool_get (self->texts, list_get (functions, i)), names.in_kernel, data);
    }
}
