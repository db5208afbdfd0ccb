/* Keeps a file's event descriptions, and makes types and text from them. */

#include "core/import/dat/format/catalog.h"

#include "core/base/hash.h"
#include "core/import/dat/format/description.h"
#include "core/import/dat/format/formatter.h"
#include "core/import/dat/format/tracer-event.h"

#include <stdatomic.h>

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
  if (!thr_tracer_event_init (&printer->tracer_event, type))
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
  return thr_tracer_event_append (&printer->tracer_event, &self->kernel, record, string);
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

  return printer != NULL && thr_tracer_event_is_marker (&printer->tracer_event, &self->kernel, record);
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
    thr_tracer_event_foreach_frame (&printer->tracer_event, &self->kernel, record, func, data);
}
