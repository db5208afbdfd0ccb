/* Takes any word of a payload for an address, so it needs to know no event's format. */

#include "core/export/dat/symbol-sieve.h"

#include "core/base/compare.h"
#include "core/export/dat/bytes.h"

#define HEADER_SIZE 4
#define WORD_SIZE 4
#define MAX_ADDRESS_DIGITS 16

/* A few times the largest real table. One with more is kept whole. */
#define MAX_SYMBOLS (1u << 22)

typedef struct
{
  guint64 address;
  ThrText line;
  gboolean is_used;
  gboolean ends_used; /* it says where the one before it ends */
} Symbol;

struct _ThrSymbolSieve
{
  ThrText section;
  ThrDatPageFormat format;
  GArray *symbols; /* by address, and then in the table's order */
  gboolean keeps_all;
};

static gboolean
parse_address (ThrText line, guint64 *address)
{
  ThrText digits = thr_text_split (&line, ' ');

  *address = 0;
  for (gsize i = 0; i < digits.length; i++)
    {
      if (!g_ascii_isxdigit (digits.data[i]))
        return FALSE;
      *address = *address << 4 | g_ascii_xdigit_value (digits.data[i]);
    }

  /* Readers pass over absolute symbols, and over Arm's $x and $d. */
  return digits.length > 0 && digits.length <= MAX_ADDRESS_DIGITS && line.length > 2
         && g_ascii_toupper (line.data[0]) != 'A' && line.data[2] != '$';
}

static int
compare_symbols (gconstpointer a, gconstpointer b)
{
  const Symbol *first = a, *second = b;

  return THR_COMPARE (first->address, second->address);
}

ThrSymbolSieve *
thr_symbol_sieve_new (ThrText section, const ThrDatPageFormat *format)
{
  ThrSymbolSieve *self = g_new0 (ThrSymbolSieve, 1);
  ThrText lines = thr_text_skip (section, HEADER_SIZE);

  self->section = section;
  self->format = *format;
  self->symbols = g_array_new (FALSE, FALSE, sizeof (Symbol));
  while (lines.length > 0 && self->symbols->len < MAX_SYMBOLS)
    {
      Symbol symbol = { .line = thr_text_split (&lines, '\n') };

      if (parse_address (symbol.line, &symbol.address))
        g_array_append_val (self->symbols, symbol);
    }

  self->keeps_all = lines.length > 0 || self->symbols->len == 0;
  g_array_sort (self->symbols, compare_symbols);
  return self;
}

void
thr_symbol_sieve_free (ThrSymbolSieve *self)
{
  g_array_unref (self->symbols);
  g_free (self);
}

static void
use_address (ThrSymbolSieve *self, guint64 address)
{
  Symbol *first = &g_array_index (self->symbols, Symbol, 0);
  Symbol *last = first + self->symbols->len - 1;
  Symbol *symbol = first;

  if (address < first->address)
    return;

  for (guint count = self->symbols->len; count > 1; count -= count / 2)
    if (symbol[count / 2].address <= address)
      symbol += count / 2;

  if (symbol < last)
    symbol[1].ends_used = TRUE;

  /* Readers differ on which of its aliases they show. */
  for (Symbol *alias = symbol; !alias->is_used && alias->address == symbol->address; alias -= alias > first)
    alias->is_used = TRUE;
}

void
thr_symbol_sieve_add (ThrSymbolSieve *self, const ThrRecord *record)
{
  gsize width = self->format.long_size;

  /* These events store their callers as offsets from the start of the kernel. */
  self->keeps_all |= g_strcmp0 (record->type->system, "preemptirq") == 0;

  for (gsize i = 0; i + width <= record->size && !self->keeps_all; i += WORD_SIZE)
    use_address (self, thr_load_integer (record->data + i, width, FALSE, self->format.big_endian));
}

GString *
thr_symbol_sieve_make_section (const ThrSymbolSieve *self)
{
  GString *section = g_string_new (NULL);

  if (self->keeps_all)
    return g_string_append_len (section, self->section.data, (gssize) self->section.length);

  g_string_set_size (section, HEADER_SIZE);
  for (guint i = 0; i < self->symbols->len; i++)
    if (g_array_index (self->symbols, Symbol, i).is_used
        || g_array_index (self->symbols, Symbol, i).ends_used)
      {
        thr_string_append (section, g_array_index (self->symbols, Symbol, i).line);
        g_string_append_c (section, '\n');
      }

  thr_store_integer (section->str, HEADER_SIZE, section->len - HEADER_SIZE, self->format.big_endian);
  return section;
}
