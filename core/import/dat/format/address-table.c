/* A sorted array of addresses, with a cache of recent answers in front of it. */

#include "core/import/dat/format/address-table.h"

#include "core/base/compare.h"

#include <stdatomic.h>
#include <stdlib.h>

#define CACHE_BITS 13

struct _ThrAddressTable
{
  char *texts;
  GArray *entries;

  /* Positions in `entries`. Each is checked before use, so threads may race to write them. */
  atomic_uint cache[1 << CACHE_BITS];
};

ThrAddressTable *
thr_address_table_new (char *texts)
{
  ThrAddressTable *self = g_new0 (ThrAddressTable, 1);

  self->texts = texts;
  self->entries = g_array_new (FALSE, FALSE, sizeof (ThrAddressEntry));
  return self;
}

void
thr_address_table_free (ThrAddressTable *self)
{
  g_array_unref (self->entries);
  g_free (self->texts);
  g_free (self);
}

void
thr_address_table_add (ThrAddressTable *self, const ThrAddressEntry *entry)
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

void
thr_address_table_seal (ThrAddressTable *self)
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

const ThrAddressEntry *
thr_address_table_find (ThrAddressTable *self, guint64 address)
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

  for (position = 0; count > 1; count -= count / 2)
    if (entries[position + count / 2].address <= address)
      position += count / 2;

  atomic_store_explicit (slot, position, memory_order_relaxed);
  return &entries[position];
}
