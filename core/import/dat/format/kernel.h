/* The recorded kernel, as far as event text needs it: its words, and what its
 * addresses stand for. The tables are parsed by the first thread to ask. */

#pragma once

#include "core/import/dat/format/address-table.h"
#include "core/import/dat/format/catalog.h"

typedef struct
{
  gboolean big_endian;
  guint long_size;

  /* The sources of the tables, which the catalog sets and this frees. */
  GBytes *symbol_text;
  GBytes *printk_formats;

  ThrAddressTable *symbols;
  ThrAddressTable *strings;
} ThrKernel;

void thr_kernel_clear (ThrKernel *self);

/* The symbol that holds @address, or NULL. */
const ThrAddressEntry *thr_kernel_find_symbol (ThrKernel *self, guint64 address);

/* The constant string at @address, such as a trace_printk format, or NULL. */
const char *thr_kernel_find_string (ThrKernel *self, guint64 address);
