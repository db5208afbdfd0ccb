/* Texts by kernel address. Fill it from one thread and seal it; any number of
 * threads may then search it, with no lock. */

#pragma once

#include <glib.h>

typedef struct
{
  guint64 address;
  const char *text;   /* borrowed, and all from one buffer */
  gboolean is_marker; /* the function behind trace_marker */
} ThrAddressEntry;

typedef struct _ThrAddressTable ThrAddressTable;

/* The table owns @texts, the buffer that its entries point into. */
ThrAddressTable *thr_address_table_new (char *texts);
void thr_address_table_free (ThrAddressTable *self);

void thr_address_table_add (ThrAddressTable *self, const ThrAddressEntry *entry);

/* Of several entries with one address, the first in the buffer stays. */
void thr_address_table_seal (ThrAddressTable *self);

/* The last entry at or below @address, or NULL. */
const ThrAddressEntry *thr_address_table_find (ThrAddressTable *self, guint64 address);
