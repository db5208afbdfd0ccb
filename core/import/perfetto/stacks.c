/* Resolves a callstack through its sequence's frames, mappings and names. Modules, frames
 * and stacks are interned as the bytes of small structs and arrays of ids. */

#include "core/import/perfetto/stacks.h"

#include "core/base/hash.h"
#include "core/model/ids.h"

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
      ThrText part = thr_perfetto_sequence_find_text (sequence, THR_PERFETTO_PATH_PARTS, iid);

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
  ThrPerfettoInterned *mapping = thr_perfetto_sequence_find (sequence, THR_PERFETTO_MAPPINGS, iid);
  ThrText list;

  if (mapping == NULL)
    return (Module){ add_text (self, THR_TEXT ("")), add_text (self, THR_TEXT ("")) };

  if (mapping->resolved == THR_STRING_NONE)
    {
      guint64 build_id = thr_wire_find (mapping->message, BUILD_ID).value;
      guint32 ids[2];

      ids[0] = add_path (self, sequence, mapping->message);
      ids[1] = add_text (self, thr_perfetto_sequence_find_text (sequence, THR_PERFETTO_BUILD_IDS, build_id));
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
  frame.function = add_text (
      self, thr_perfetto_sequence_find_text (sequence, THR_PERFETTO_FUNCTION_NAMES, fields[FUNCTION].value));
  return thr_string_pool_intern (self->frames, STRUCT_TEXT (frame));
}

static guint32
resolve_frame (ThrPerfettoStacks *self, const ThrPerfettoSequence *sequence, guint64 iid)
{
  ThrPerfettoInterned *frame = thr_perfetto_sequence_find (sequence, THR_PERFETTO_FRAMES, iid);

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
  ThrPerfettoInterned *stack = thr_perfetto_sequence_find (sequence, THR_PERFETTO_CALLSTACKS, iid);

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
