/* The recorded kernel, as far as event text needs it: its words, and what its
 * addresses stand for. The tables are parsed by the first thread to ask. */

#pragma once

#include "core/import/dat/format/btf.h"
#include "core/model/record.h"

#include <glib.h>

/* Texts by kernel address. Fill it from one thread and seal it; any number of
 * threads may then search it, with no lock. */

typedef struct
{
  guint64 address;
  const char *text;   /* borrowed, and all from one buffer */
  gboolean is_marker; /* the function behind trace_marker */
} ThrAddressEntry;

typedef struct _ThrAddressTable ThrAddressTable;

/* It may return NULL. */
typedef GBytes *(*ThrDatReadFunc) (gconstpointer data);

typedef struct
{
  gboolean big_endian;
  guint long_size;

  /* The sources of the tables, which the catalog sets and this frees. */
  GBytes *symbol_text;
  GBytes *printk_formats;
  ThrDatReadFunc read_btf; /* NULL if the file has none */
  gconstpointer read_btf_data;

  ThrAddressTable *symbols;
  ThrAddressTable *strings;
  ThrBtf *btf;
} ThrKernel;

void thr_kernel_clear (ThrKernel *self);

/* The symbol that holds @address, or NULL. */
const ThrAddressEntry *thr_kernel_find_symbol (ThrKernel *self, guint64 address);

/* The constant string at @address, such as a trace_printk format, or NULL. */
const char *thr_kernel_find_string (ThrKernel *self, guint64 address);

/* Visits the functions of @stack, an array of unsigned longs, as far as a mark that ends it. */
void thr_kernel_foreach_frame (ThrKernel *self,
                               const ThrValue *stack,
                               gboolean in_kernel,
                               ThrFrameFunc func,
                               gpointer data);

/* Never NULL, but it knows no function if the file has no BTF. */
const ThrBtf *thr_kernel_get_btf (ThrKernel *self);
