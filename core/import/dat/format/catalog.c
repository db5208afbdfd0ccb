/* Keeps a file's event descriptions, and makes types and text from them. */

#include "core/import/dat/format/catalog.h"

#include "core/base/hash.h"
#include "core/import/dat/format/conversion.h"
#include "core/import/dat/format/description.h"
#include "core/import/dat/format/formatter.h"
#include "core/import/dat/format/kernel.h"

#include <stdatomic.h>

/* The events that the kernel's tracers write themselves: prints, function calls and
 * stacks. The kernel does not show these through their print formats, and nor do we. */

#define THR_TRACER_MAX_FIELDS 5

typedef struct _ThrTracerEventClass ThrTracerEventClass;

typedef struct
{
  const ThrTracerEventClass *class; /* NULL for an ordinary event */
  const ThrField *fields[THR_TRACER_MAX_FIELDS];
} ThrTracerEvent;

static gboolean
tracer_event_is_marker (const ThrTracerEvent *self, ThrKernel *kernel, const ThrRecord *record);
static void tracer_event_foreach_frame (const ThrTracerEvent *self,
                                        ThrKernel *kernel,
                                        const ThrRecord *record,
                                        ThrFrameFunc func,
                                        gpointer data);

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
  if (!tracer_event_is_marker (self->event, self->kernel, self->record))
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
  tracer_event_foreach_frame (self->event, self->kernel, self->record, thr_stack_text_add,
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

/* Returns whether @type is such an event. The other functions may be called either way. */
static gboolean
tracer_event_init (ThrTracerEvent *self, const ThrEventType *type)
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

/* Returns FALSE if there is no text for @record; some may have been appended by then. */
static gboolean
tracer_event_append (const ThrTracerEvent *self, ThrKernel *kernel, const ThrRecord *record, GString *string)
{
  return self->class != NULL && self->class->append (&(Printing){ self, kernel, record, string });
}

static gboolean
tracer_event_is_marker (const ThrTracerEvent *self, ThrKernel *kernel, const ThrRecord *record)
{
  const ThrAddressEntry *symbol;

  if (self->class != &classes[CLASS_PRINT])
    return FALSE;

  symbol = thr_kernel_find_symbol (kernel, thr_record_get_int (record, self->fields[IP], 0));
  return symbol == NULL || symbol->is_marker;
}

static void
tracer_event_foreach_frame (const ThrTracerEvent *self,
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

/* Learns what the bits of sched_switch's prev_state mean, which differs between kernels. */

#define N_BITS 32
#define RECORD_SIZE 512
#define KEY "prev_state="
#define NO_LETTER '?'

static char
read_letter (const char *text)
{
  const char *state = strstr (text, KEY);

  if (state == NULL)
    return NO_LETTER;

  state += strlen (KEY);
  if (g_str_has_prefix (state, "R+"))
    return '+';
  return g_ascii_isalpha (state[0]) && state[0] != 'R' ? state[0] : NO_LETTER;
}

/* @formatter is that of @sched_switch. Leaves @letters alone if it names no state. */
static void
state_letters_find (const ThrFormatter *formatter,
                    const ThrEventType *sched_switch,
                    ThrKernel *kernel,
                    char letters[33])
{
  const ThrField *state = thr_event_type_find_field (sched_switch, "prev_state");
  g_autoptr (GString) text = g_string_new (NULL);
  char found[N_BITS];
  gsize n_found = 0;

  if (state == NULL || state->kind != THR_FIELD_INTEGER || state->offset + state->size > RECORD_SIZE)
    return;

  for (guint bit = 0; bit < MIN (N_BITS, 8 * state->size); bit++)
    {
      guint8 data[RECORD_SIZE] = { 0 };
      ThrRecord record = { .type = sched_switch, .data = data, .size = sizeof data };

      data[state->offset + (kernel->big_endian ? state->size - 1 - bit / 8 : bit / 8)] = 1 << bit % 8;
      g_string_truncate (text, 0);
      thr_formatter_append (formatter, kernel, &record, text);

      found[bit] = read_letter (text->str);
      if (found[bit] != NO_LETTER)
        n_found = bit + 1;
    }

  if (n_found > 0)
    {
      memcpy (letters, found, n_found);
      letters[n_found] = '\0';
    }
}

/* Spells common_flags and common_preempt_count as the kernel does. */

enum
{
  FLAGS_OFFSET = 2,
  PREEMPT_COUNT_OFFSET = 3,
};

enum
{
  IRQS_OFF = 0x01,
  NEED_RESCHED_LAZY = 0x02,
  NEED_RESCHED = 0x04,
  HARDIRQ = 0x08,
  SOFTIRQ = 0x10,
  PREEMPT_RESCHED = 0x20,
  NMI = 0x40,
  BOTTOM_HALVES_OFF = 0x80,
};

/* The letter whose position has one bit for each of three flags, lowest first. */
static char
choose_letter (const char *letters, guint flags, guint first, guint second, guint third)
{
  return letters[(flags & first ? 1 : 0) | (flags & second ? 2 : 0) | (flags & third ? 4 : 0)];
}

void
thr_dat_append_flags (const ThrRecord *record, GString *string)
{
  static const char depths[] = ".123456789abcdef";
  guint flags;
  char *column;

  if (record->size <= PREEMPT_COUNT_OFFSET)
    return;

  flags = record->data[FLAGS_OFFSET];
  column = thr_string_extend (string, 5);
  column[0] = choose_letter (".dbD", flags, IRQS_OFF, BOTTOM_HALVES_OFF, 0);
  column[1] = choose_letter (".npNlbLB", flags, NEED_RESCHED, PREEMPT_RESCHED, NEED_RESCHED_LAZY);
  column[2] = choose_letter (".hsHzZzZ", flags, HARDIRQ, SOFTIRQ, NMI);
  column[3] = depths[record->data[PREEMPT_COUNT_OFFSET] & 0xf];
  column[4] = depths[record->data[PREEMPT_COUNT_OFFSET] >> 4];
}

ThrContext
thr_dat_get_context (const ThrRecord *record)
{
  return record->size > FLAGS_OFFSET ? thr_context_from_flags (record->data[FLAGS_OFFSET])
                                     : THR_CONTEXT_UNKNOWN;
}

/* Of all the print formats that are compiled, as a formatter can be much larger than its
 * text. Every format of a distribution's kernel together makes under a tenth of this. */
#define MAX_COMPILED_LENGTH (4 << 20)

typedef struct
{
  char *system; /* a GRefString, shared by neighbours */
  char *text;
  gsize length;
  ThrDescription description; /* borrows from `text` */
} Format;

/* The `importer_data` of a type. */
typedef struct
{
  ThrTracerEvent tracer_event;
  ThrFormatter *formatter; /* NULL for a tracer's event, and if the format is of no use */
} Printer;

struct _ThrDatCatalog
{
  ThrKernel kernel;
  GHashTable *formats; /* kernel id to Format */
  const Format *newest;
  const Format *sched_switch;
  atomic_size_t compiled_length;
};

static void
format_free (gpointer data)
{
  Format *self = data;

  g_ref_string_release (self->system);
  g_free (self->text);
  g_free (self);
}

static void
printer_free (gpointer data)
{
  Printer *self = data;

  g_clear_pointer (&self->formatter, thr_formatter_free);
  g_free (self);
}

ThrDatCatalog *
thr_dat_catalog_new (gboolean big_endian, guint long_size)
{
  ThrDatCatalog *self = g_new0 (ThrDatCatalog, 1);

  self->kernel.big_endian = big_endian != FALSE;
  self->kernel.long_size = long_size == 4 ? 4 : 8;
  self->formats = g_hash_table_new_full (thr_direct_hash, NULL, NULL, format_free);
  return self;
}

void
thr_dat_catalog_free (ThrDatCatalog *self)
{
  if (self == NULL)
    return;

  thr_kernel_clear (&self->kernel);
  g_hash_table_unref (self->formats);
  g_free (self);
}

gboolean
thr_dat_catalog_add_format (ThrDatCatalog *self, const char *system, ThrText format)
{
  g_autofree char *text = g_memdup2 (format.data, format.length);
  ThrDescription description;
  Format *added;

  if (text == NULL || !thr_description_split ((ThrText){ text, format.length }, &description))
    return FALSE;

  if (g_hash_table_contains (self->formats, GUINT_TO_POINTER (description.id)))
    return TRUE;

  added = g_new (Format, 1);
  added->system = self->newest != NULL && g_str_equal (self->newest->system, system)
                      ? g_ref_string_acquire (self->newest->system)
                      : g_ref_string_new (system);
  added->text = g_steal_pointer (&text);
  added->length = format.length;
  added->description = description;
  g_hash_table_insert (self->formats, GUINT_TO_POINTER (description.id), added);

  self->newest = added;
  if (g_str_equal (system, "sched") && thr_text_equal (description.name, THR_TEXT ("sched_switch")))
    self->sched_switch = added;
  return TRUE;
}

void
thr_dat_catalog_set_printk_formats (ThrDatCatalog *self, ThrText formats)
{
  g_clear_pointer (&self->kernel.printk_formats, g_bytes_unref);
  self->kernel.printk_formats = g_bytes_new (formats.data, formats.length);
}

void
thr_dat_catalog_set_symbols (ThrDatCatalog *self, ThrText symbols)
{
  g_clear_pointer (&self->kernel.symbol_text, g_bytes_unref);
  self->kernel.symbol_text = g_bytes_new (symbols.data, symbols.length);
}

void
thr_dat_catalog_set_btf_reader (ThrDatCatalog *self, ThrDatReadFunc read, gconstpointer data)
{
  self->kernel.read_btf = read;
  self->kernel.read_btf_data = data;
}

ThrText
thr_dat_catalog_get_format (ThrDatCatalog *self, guint kernel_id)
{
  const Format *format = g_hash_table_lookup (self->formats, GUINT_TO_POINTER (kernel_id));

  return format != NULL ? (ThrText){ format->text, format->length } : THR_TEXT ("");
}

static ThrFormatter *
compile (ThrDatCatalog *self, ThrText print_format, const ThrEventType *type)
{
  if (atomic_fetch_add (&self->compiled_length, print_format.length) > MAX_COMPILED_LENGTH)
    return NULL;
  return thr_formatter_new (print_format, type, &self->kernel);
}

ThrEventType *
thr_dat_catalog_create_type (ThrDatCatalog *self, guint kernel_id)
{
  const Format *format = g_hash_table_lookup (self->formats, GUINT_TO_POINTER (kernel_id));
  g_autofree char *name = NULL;
  ThrEventType *type;
  Printer *printer;

  if (format == NULL)
    return NULL;

  name = g_strndup (format->description.name.data, format->description.name.length);
  type = thr_event_type_new (format->system, name);
  thr_description_add_fields (&format->description, &self->kernel, type);

  printer = g_new0 (Printer, 1);
  if (!tracer_event_init (&printer->tracer_event, type))
    printer->formatter = compile (self, format->description.print_format, type);

  type->importer_data = printer;
  type->free_importer_data = printer_free;
  return type;
}

void
thr_dat_catalog_get_state_letters (ThrDatCatalog *self, char letters[33])
{
  g_autoptr (ThrEventType) type = NULL;
  const ThrSource no_source = { 0 };
  const Printer *printer;

  if (self->sched_switch == NULL)
    return;

  type = thr_dat_catalog_create_type (self, self->sched_switch->description.id);
  type->source = &no_source;
  printer = type->importer_data;
  if (printer->formatter != NULL)
    state_letters_find (printer->formatter, type, &self->kernel, letters);
}

static gboolean
append_text (ThrDatCatalog *self, const Printer *printer, const ThrRecord *record, GString *string)
{
  if (printer->formatter != NULL)
    return thr_formatter_append (printer->formatter, &self->kernel, record, string);
  return tracer_event_append (&printer->tracer_event, &self->kernel, record, string);
}

void
thr_dat_catalog_append_info (ThrDatCatalog *self, const ThrRecord *record, GString *string)
{
  const Printer *printer = record->type->importer_data;
  gsize start = string->len;

  if (record->data == NULL)
    return;

  if (printer == NULL || !append_text (self, printer, record, string))
    {
      g_string_truncate (string, start);
      thr_record_append_fields (record, string);
    }

  while (string->len > start && string->str[string->len - 1] == '\n')
    g_string_truncate (string, string->len - 1);
}

gboolean
thr_dat_catalog_is_marker (ThrDatCatalog *self, const ThrRecord *record)
{
  const Printer *printer = record->type->importer_data;

  return printer != NULL && tracer_event_is_marker (&printer->tracer_event, &self->kernel, record);
}

const char *
thr_dat_catalog_find_symbol (ThrDatCatalog *self, guint64 address)
{
  const ThrAddressEntry *symbol = thr_kernel_find_symbol (&self->kernel, address);

  return symbol != NULL ? symbol->text : NULL;
}

void
thr_dat_catalog_foreach_frame (ThrDatCatalog *self, const ThrRecord *record, ThrFrameFunc func, gpointer data)
{
  const Printer *printer = record->type->importer_data;

  if (printer != NULL)
    tracer_event_foreach_frame (&printer->tracer_event, &self->kernel, record, func, data);
}
