/* Text for prints, function calls and stacks. None of it depends on another event. */

#include "core/import/dat/format/tracer-event.h"

#include "core/import/dat/format/conversion.h"

/* The text of a trace_printk() call, which the kernel records as a format and packed arguments. */

#define MAX_LENGTH (1 << 16)

/* Numbers are aligned to their size, but to no more than four bytes. */
static gboolean
read_number (ThrReader *arguments, guint size, guint64 *value)
{
  return thr_reader_take (arguments, -arguments->position % MIN (size, 4), NULL)
         && thr_reader_unsigned (arguments, size, value);
}

static gboolean
read_stars (ThrConversion *conversion, ThrReader *arguments)
{
  guint64 value;

  if (conversion->width == THR_CONVERSION_STAR)
    {
      if (!read_number (arguments, 4, &value))
        return FALSE;
      thr_conversion_set_width (conversion, value);
    }

  if (conversion->precision == THR_CONVERSION_STAR)
    {
      if (!read_number (arguments, 4, &value))
        return FALSE;
      thr_conversion_set_precision (conversion, value);
    }
  return TRUE;
}

/* A %p that reads through its pointer is formatted at once, and stored as text. */
static gboolean
is_stored_as_text (const ThrConversion *conversion)
{
  const char *extension = conversion->extension;

  if (conversion->letter != 'p')
    return conversion->letter == 's';
  return extension[0] != '\0'
         && (strchr ("sSfFxKe", extension[0]) == NULL || g_str_has_prefix (extension, "fw"));
}

static gboolean
append_argument (ThrKernel *kernel, ThrConversion *conversion, ThrReader *arguments, GString *string)
{
  gsize start = string->len;
  const char *text;
  guint64 value;

  if (!read_stars (conversion, arguments))
    return FALSE;

  if (is_stored_as_text (conversion))
    {
      if (!thr_reader_string (arguments, &text))
        return FALSE;
      g_string_append (string, text);
      if (conversion->letter == 's')
        thr_conversion_fit_text (conversion, string, start);
      return TRUE;
    }

  if (!read_number (arguments, conversion->type.size, &value))
    return FALSE;
  thr_conversion_append_number (conversion, kernel, value, string);
  return TRUE;
}

/* Appends as much as @arguments has values for, and returns whether that was all. */
static gboolean
printk_append (ThrKernel *kernel, ThrText format, ThrReader arguments, GString *string)
{
  gsize start = string->len;

  while (format.length > 0 && string->len - start < MAX_LENGTH)
    {
      gsize length = format.length;
      ThrText literal = thr_text_split (&format, '%');
      ThrConversion conversion;

      thr_string_append (string, literal);
      if (literal.length == length)
        break;

      if (!thr_conversion_parse (&format, kernel->long_size, &conversion))
        return FALSE;

      if (conversion.letter == '%')
        g_string_append_c (string, '%');
      else if (!append_argument (kernel, &conversion, &arguments, string))
        return FALSE;
    }
  return format.length == 0;
}

#define MAX_INDENTED_DEPTH 100
#define MICROSECONDS_WIDTH 6

/* Positions in a class's `field_names`. */
enum
{
  IP = 0,
  TEXT = 1,
  ARGUMENTS = 2,
  PARENT_IP = 1,
  DEPTH = 1,
  CALL_TIME = 2,
  RETURN_TIME = 3,
  RETURN_VALUE = 4,
  RETURN_ADDRESS = 3,
  CALLERS = 0,
  N_CALLERS = 1,
};

typedef struct
{
  const ThrTracerEvent *event;
  ThrKernel *kernel;
  const ThrRecord *record;
  GString *string;
} Printing;

struct _ThrTracerEventClass
{
  const char *name;
  gboolean (*append) (const Printing *self);
  const char *field_names[THR_TRACER_MAX_FIELDS];
};

static guint64
get_number (const Printing *self, guint field)
{
  return thr_record_get_int (self->record, self->event->fields[field], 0);
}

static void
append_function (const Printing *self, guint field)
{
  thr_append_symbol (self->string, self->kernel, get_number (self, field));
}

static void
append_caller (const Printing *self)
{
  append_function (self, IP);
  thr_string_append (self->string, THR_TEXT (": "));
}

static gboolean
append_print (const Printing *self)
{
  if (!thr_tracer_event_is_marker (self->event, self->kernel, self->record))
    append_caller (self);
  thr_string_append (self->string, thr_record_get_string (self->record, self->event->fields[TEXT]));
  return TRUE;
}

static gboolean
append_bputs (const Printing *self)
{
  const char *text = thr_kernel_find_string (self->kernel, get_number (self, TEXT));

  if (text == NULL)
    return FALSE;

  append_caller (self);
  g_string_append (self->string, text);
  return TRUE;
}

static gboolean
append_bprint (const Printing *self)
{
  const char *format = thr_kernel_find_string (self->kernel, get_number (self, TEXT));
  const ThrField *field = self->event->fields[ARGUMENTS];
  const ThrRecord *record = self->record;

  if (format == NULL || field == NULL || field->offset > record->size)
    return FALSE;

  append_caller (self);
  if (!printk_append (self->kernel, thr_text_from_string (format),
                      thr_reader_make (record->data + field->offset, record->size - field->offset,
                                       self->kernel->big_endian),
                      self->string))
    thr_string_append (self->string, THR_TEXT ("..."));
  return TRUE;
}

static const char *
find_function (const Printing *self)
{
  const ThrAddressEntry *symbol = thr_kernel_find_symbol (self->kernel, get_number (self, IP));

  return symbol != NULL ? symbol->text : NULL;
}

/* Returns FALSE if the kernel saved none. A single word is only the padding of the event. */
static gboolean
append_arguments (const Printing *self)
{
  ThrValue words = thr_record_get_value (self->record, self->event->fields[ARGUMENTS]);

  if (words.kind != THR_VALUE_ARRAY || words.as_array.length <= 1)
    return FALSE;

  g_string_append_c (self->string, '(');
  thr_btf_append_arguments (thr_kernel_get_btf (self->kernel), find_function (self), &words, self->string);
  g_string_append_c (self->string, ')');
  return TRUE;
}

static gboolean
append_call (const Printing *self)
{
  append_function (self, IP);
  append_arguments (self);
  if (get_number (self, PARENT_IP) != 0)
    {
      thr_string_append (self->string, THR_TEXT (" <-"));
      append_function (self, PARENT_IP);
    }
  return TRUE;
}

/* The duration, if there is one, and the indentation, in the kernel's columns. */
static void
append_graph_margin (const Printing *self, guint64 call_time, guint64 return_time)
{
  gint64 depth = (gint64) get_number (self, DEPTH);
  gsize indent = 2 + 2 * CLAMP (depth, 0, MAX_INDENTED_DEPTH);

  if (return_time != 0 && return_time >= call_time)
    {
      thr_string_append_padded (self->string, (return_time - call_time) / 1000, MICROSECONDS_WIDTH, ' ');
      g_string_append_c (self->string, '.');
      thr_string_append_padded (self->string, (return_time - call_time) % 1000, 3, '0');
      thr_string_append (self->string, THR_TEXT (" us |"));
    }
  else
    thr_string_append (self->string, THR_TEXT ("              |"));

  memset (thr_string_extend (self->string, indent), ' ', indent);
}

static gboolean
append_graph_entry (const Printing *self)
{
  append_graph_margin (self, 0, 0);
  append_function (self, IP);
  if (!append_arguments (self))
    thr_string_append (self->string, THR_TEXT ("()"));
  thr_string_append (self->string, THR_TEXT (" {"));

  if (get_number (self, RETURN_ADDRESS) != 0)
    {
      thr_string_append (self->string, THR_TEXT (" /* <-"));
      append_function (self, RETURN_ADDRESS);
      thr_string_append (self->string, THR_TEXT (" */"));
    }
  return TRUE;
}

/* An error code is in decimal. In a register it may fill only the 32 bits of an int. */
static void
append_return_value (const Printing *self)
{
  guint64 value = get_number (self, RETURN_VALUE);
  gint64 code = value <= G_MAXUINT32 ? (gint32) value : (gint64) value;

  thr_string_append (self->string, THR_TEXT (" ret="));
  if (thr_is_error_code (code))
    thr_string_append_signed (self->string, code);
  else
    thr_string_append_address (self->string, value);
}

static gboolean
append_graph_exit (const Printing *self)
{
  append_graph_margin (self, get_number (self, CALL_TIME), get_number (self, RETURN_TIME));
  thr_string_append (self->string, THR_TEXT ("} /* "));
  append_function (self, IP);
  if (self->event->fields[RETURN_VALUE] != NULL
      && !thr_btf_returns_void (thr_kernel_get_btf (self->kernel), find_function (self)))
    append_return_value (self);
  thr_string_append (self->string, THR_TEXT (" */"));
  return TRUE;
}

static gboolean
append_stack (const Printing *self)
{
  thr_tracer_event_foreach_frame (self->event, self->kernel, self->record, thr_stack_text_add,
                                  &(ThrStackText){ self->string, self->string->len });
  return TRUE;
}

enum
{
  CLASS_PRINT,
  CLASS_KERNEL_STACK,
  CLASS_USER_STACK,
};

static const ThrTracerEventClass classes[] = {
  [CLASS_PRINT] = { "print", append_print, { "ip", "buf" } },
  [CLASS_KERNEL_STACK] = { "kernel_stack", append_stack, { "caller", "size" } },
  [CLASS_USER_STACK] = { "user_stack", append_stack, { "caller" } },
  { "bputs", append_bputs, { "ip", "str" } },
  { "bprint", append_bprint, { "ip", "fmt", "buf" } },
  { "function", append_call, { "ip", "parent_ip", "args" } },
  { "funcgraph_entry", append_graph_entry, { "func", "depth", "args" } },
  { "fgraph_retaddr_entry", append_graph_entry, { "func", "depth", "args", "retaddr" } },
  { "funcgraph_exit", append_graph_exit, { "func", "depth", "calltime", "rettime", "retval" } },
};

gboolean
thr_tracer_event_init (ThrTracerEvent *self, const ThrEventType *type)
{
  *self = (ThrTracerEvent){ 0 };
  if (g_strcmp0 (type->system, "ftrace") != 0)
    return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (classes); i++)
    if (g_str_equal (type->name, classes[i].name))
      self->class = &classes[i];
  if (self->class == NULL)
    return FALSE;

  for (gsize i = 0; i < THR_TRACER_MAX_FIELDS && self->class->field_names[i] != NULL; i++)
    self->fields[i] = thr_event_type_find_field (type, self->class->field_names[i]);
  return TRUE;
}

gboolean
thr_tracer_event_append (const ThrTracerEvent *self,
                         ThrKernel *kernel,
                         const ThrRecord *record,
                         GString *string)
{
  return self->class != NULL && self->class->append (&(Printing){ self, kernel, record, string });
}

gboolean
thr_tracer_event_is_marker (const ThrTracerEvent *self, ThrKernel *kernel, const ThrRecord *record)
{
  const ThrAddressEntry *symbol;

  if (self->class != &classes[CLASS_PRINT])
    return FALSE;

  symbol = thr_kernel_find_symbol (kernel, thr_record_get_int (record, self->fields[IP], 0));
  return symbol == NULL || symbol->is_marker;
}

void
thr_tracer_event_foreach_frame (const ThrTracerEvent *self,
                                ThrKernel *kernel,
                                const ThrRecord *record,
                                ThrFrameFunc func,
                                gpointer data)
{
  gboolean in_kernel = self->class == &classes[CLASS_KERNEL_STACK];
  ThrValue callers;
  gint64 count;

  if (!in_kernel && self->class != &classes[CLASS_USER_STACK])
    return;

  callers = thr_record_get_value (record, self->fields[CALLERS]);
  if (callers.kind != THR_VALUE_ARRAY)
    return;

  /* Old kernels leave the count at 0. */
  count = thr_record_get_int (record, self->fields[N_CALLERS], 0);
  if (count > 0 && count < callers.as_array.length)
    callers.as_array.length = count;
  thr_kernel_foreach_frame (kernel, &callers, in_kernel, func, data);
}
