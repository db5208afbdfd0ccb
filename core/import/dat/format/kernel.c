/* Parses the kernel's symbol table and its table of constant strings. */

#include "core/import/dat/format/kernel.h"

#include "core/base/order.h"
#include "core/model/marker.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A sorted array of addresses, with a cache of recent answers in front of it. */

#define CACHE_BITS 13

struct _ThrAddressTable
{
  char *texts;
  GArray *entries;

  /* Positions in `entries`. Each is checked before use, so threads may race to write them. */
  atomic_uint cache[1 << CACHE_BITS];
};

/* The table owns @texts, the buffer that its entries point into. */
static ThrAddressTable *
address_table_new (char *texts)
{
  ThrAddressTable *self = g_new0 (ThrAddressTable, 1);

  self->texts = texts;
  self->entries = g_array_new (FALSE, FALSE, sizeof (ThrAddressEntry));
  return self;
}

static void
address_table_free (ThrAddressTable *self)
{
  g_array_unref (self->entries);
  g_free (self->texts);
  g_free (self);
}

static void
address_table_add (ThrAddressTable *self, const ThrAddressEntry *entry)
{
  g_array_append_vals (self->entries, entry, 1);
}

static int
compare_entries (const void *a, const void *b)
{
  const ThrAddressEntry *first = a;
  const ThrAddressEntry *second = b;

  return first->address != second->address ? THR_COMPARE (first->address, second->address)
                                           : THR_COMPARE (first->text, second->text);
}

/* The kernel lists its own symbols in order and those of modules after them in
 * any order, so only that tail needs sorting. */
static void
sort_entries (ThrAddressEntry *entries, gsize count)
{
  g_autofree ThrAddressEntry *tail = NULL;
  gsize n_head = 1;
  gsize n_tail;

  while (n_head < count && entries[n_head - 1].address <= entries[n_head].address)
    n_head++;
  if (n_head >= count)
    return;

  n_tail = count - n_head;
  tail = g_memdup2 (entries + n_head, n_tail * sizeof *tail);
  qsort (tail, n_tail, sizeof *tail, compare_entries);

  while (n_tail > 0)
    if (n_head > 0 && entries[n_head - 1].address > tail[n_tail - 1].address)
      entries[--count] = entries[--n_head];
    else
      entries[--count] = tail[--n_tail];
}

/* Of several entries with one address, the first in the buffer stays. */
static void
address_table_seal (ThrAddressTable *self)
{
  ThrAddressEntry *entries = (gpointer) self->entries->data;
  guint n_kept = 0;

  sort_entries (entries, self->entries->len);

  for (guint i = 0; i < self->entries->len; i++)
    if (n_kept > 0 && entries[n_kept - 1].address == entries[i].address)
      entries[n_kept - 1].is_marker |= entries[i].is_marker;
    else
      entries[n_kept++] = entries[i];
  g_array_set_size (self->entries, n_kept);
}

static gboolean
entry_is_at_or_before (gconstpointer entries, guint32 index, gint64 address)
{
  return ((const ThrAddressEntry *) entries)[index].address <= (guint64) address;
}

/* The last entry at or below @address, or NULL. */
static const ThrAddressEntry *
address_table_find (ThrAddressTable *self, guint64 address)
{
  const ThrAddressEntry *entries = (gpointer) self->entries->data;
  atomic_uint *slot = &self->cache[address * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> (64 - CACHE_BITS)];
  guint position = atomic_load_explicit (slot, memory_order_relaxed);
  guint count = self->entries->len;

  if (count == 0 || address < entries[0].address)
    return NULL;

  if (entries[position].address <= address
      && (position + 1 == count || address < entries[position + 1].address))
    return &entries[position];

  position = thr_bisect (entries, 1, count, (gint64) address, entry_is_at_or_before) - 1;
  atomic_store_explicit (slot, position, memory_order_relaxed);
  return &entries[position];
}

/* The table gives no sizes. An address this far past a symbol is in a hole between sections. */
#define MAX_SYMBOL_SIZE (1 << 20)

/* Far longer than any symbol or trace_printk format. What follows it on a line is dropped. */
#define MAX_LINE_LENGTH THR_MAX_SYMBOL_LENGTH

/* A kernel with every option has about 600,000 symbols. */
#define MAX_ENTRIES (1u << 22)

#define MAX_FRAMES 1024

/* Fills in @entry from the part of a line after the address. It may overwrite the line. */
typedef gboolean (*ParseFunc) (char *rest, ThrAddressEntry *entry);

/* " T name", perhaps followed by "\t[module]". */
static gboolean
parse_symbol (char *rest, ThrAddressEntry *entry)
{
  char *name;
  gsize length;

  if (rest[0] != ' ' || rest[1] == '\0' || rest[2] != ' ')
    return FALSE;

  name = rest + 3;
  length = strcspn (name, " \t\r");
  name[length] = '\0';
  entry->text = name;
  entry->is_marker = thr_marker_is_symbol ((ThrText){ name, length });

  /* Absolute symbols are not addresses, and Arm's $x and $d only tell code from data. */
  return length > 0 && name[0] != '$' && rest[1] != 'A' && rest[1] != 'a';
}

/* " : \"text\"", in which the kernel escapes newlines, tabs and quotes, but not backslashes. */
static gboolean
parse_string (char *rest, ThrAddressEntry *entry)
{
  const char *from = strchr (rest, '"');
  const char *end = strrchr (rest, '"');

  if (from == end)
    return FALSE;

  entry->text = rest;
  for (from++; from < end; from++)
    if (from[0] == '\\' && from + 1 < end && strchr ("nt\"", from[1]) != NULL)
      {
        from++;
        *rest++ = *from == 'n' ? '\n' : *from == 't' ? '\t' : '"';
      }
    else
      *rest++ = *from;
  *rest = '\0';
  return TRUE;
}

static char *
parse_address (char *line, guint64 *address)
{
  guint64 value = 0;

  if (line[0] == '0' && line[1] == 'x')
    line += 2;
  for (; g_ascii_isxdigit (*line); line++)
    value = value << 4 | ((*line & 0xf) + 9 * (*line >> 6));

  *address = value;
  return line;
}

/* Takes @bytes, which may be NULL. */
static ThrAddressTable *
parse_table (GBytes *bytes, ParseFunc parse)
{
  gsize size = 0;
  char *text = bytes != NULL ? g_bytes_unref_to_data (bytes, &size) : NULL;
  ThrAddressTable *table;
  guint n_entries = 0;

  text = g_realloc (text, size + 1);
  text[size] = '\n';
  table = address_table_new (text);

  for (char *line = text, *end; line < text + size; line = end + 1)
    {
      ThrAddressEntry entry = { 0 };

      end = memchr (line, '\n', text + size + 1 - line);
      line[MIN (end - line, MAX_LINE_LENGTH)] = '\0';

      /* A kernel that hides its addresses gives them all as 0. */
      line = parse_address (line, &entry.address);
      if (entry.address != 0 && parse (line, &entry) && ++n_entries <= MAX_ENTRIES)
        address_table_add (table, &entry);
    }

  address_table_seal (table);
  return table;
}

void
thr_kernel_clear (ThrKernel *self)
{
  g_clear_pointer (&self->symbol_text, g_bytes_unref);
  g_clear_pointer (&self->printk_formats, g_bytes_unref);
  g_clear_pointer (&self->symbols, address_table_free);
  g_clear_pointer (&self->strings, address_table_free);
  g_clear_pointer (&self->btf, thr_btf_free);
}

const ThrAddressEntry *
thr_kernel_find_symbol (ThrKernel *self, guint64 address)
{
  const ThrAddressEntry *entry;

  if (g_once_init_enter (&self->symbols))
    g_once_init_leave (&self->symbols, parse_table (g_steal_pointer (&self->symbol_text), parse_symbol));

  entry = address_table_find (self->symbols, address);
  return entry != NULL && address - entry->address < MAX_SYMBOL_SIZE ? entry : NULL;
}

const char *
thr_kernel_find_string (ThrKernel *self, guint64 address)
{
  const ThrAddressEntry *entry;

  if (g_once_init_enter (&self->strings))
    g_once_init_leave (&self->strings, parse_table (g_steal_pointer (&self->printk_formats), parse_string));

  entry = address_table_find (self->strings, address);
  return entry != NULL && entry->address == address ? entry->text : NULL;
}

static void
visit_frame (ThrKernel *self, guint64 address, gboolean in_kernel, ThrFrameFunc func, gpointer data)
{
  const ThrAddressEntry *symbol = in_kernel ? thr_kernel_find_symbol (self, address) : NULL;
  char number[sizeof "0x0123456789abcdef"];

  if (symbol == NULL)
    g_snprintf (number, sizeof number, "0x%" G_GINT64_MODIFIER "x", address);
  func (thr_text_from_string (symbol != NULL ? symbol->text : number), in_kernel, data);
}

void
thr_kernel_foreach_frame (ThrKernel *self,
                          const ThrValue *stack,
                          gboolean in_kernel,
                          ThrFrameFunc func,
                          gpointer data)
{
  guint64 end_mark = self->long_size == 4 ? G_MAXUINT32 : G_MAXUINT64;

  for (guint32 i = 0; i < MIN (stack->as_array.length, MAX_FRAMES); i++)
    {
      guint64 address = thr_value_get_element (stack, i).as_unsigned;

      if (address == 0 || address == end_mark)
        break;
      visit_frame (self, address, in_kernel, func, data);
    }
}

const ThrBtf *
thr_kernel_get_btf (ThrKernel *self)
{
  if (g_once_init_enter (&self->btf))
    g_once_init_leave (
        &self->btf,
        thr_btf_new (self->read_btf != NULL ? self->read_btf (self->read_btf_data) : NULL, self->big_endian));
  return self->btf;
}
