/* Cuts a trace.dat's symbol table down to what some events can refer to. The whole table
 * would be most of a small file. */

#pragma once

#include "core/model/record.h"

typedef struct _ThrSymbolSieve ThrSymbolSieve;

/* @section is the table with its size, and must outlive the sieve. */
ThrSymbolSieve *thr_symbol_sieve_new (ThrText section, const ThrDatPageFormat *format);
void thr_symbol_sieve_free (ThrSymbolSieve *self);

void thr_symbol_sieve_add (ThrSymbolSieve *self, const ThrRecord *record);

/* A section in which every address in those records has the symbol that it had. */
GString *thr_symbol_sieve_make_section (const ThrSymbolSieve *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrSymbolSieve, thr_symbol_sieve_free)
