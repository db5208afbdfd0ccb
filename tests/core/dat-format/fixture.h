/* A catalog with one event type and one record of it, with no file behind them. */

#pragma once

#include "core/import/dat/format/catalog.h"

#define FIXTURE_RECORD_CAPACITY 8192

typedef struct
{
  ThrSource source;
  ThrDatCatalog *catalog;
  gboolean big_endian;
  ThrEventType *type;
  guint8 data[FIXTURE_RECORD_CAPACITY];
  gsize size;
  guint next_id;
  GString *text;
} Fixture;

Fixture *fixture_new (gboolean big_endian, guint long_size);
void fixture_free (Fixture *self);

/* @symbols must outlive the fixture. */
void fixture_set_symbols (Fixture *self, const char *symbols);

/* Makes the type from a whole description, and clears the record. Returns FALSE if
 * the catalog refuses it. */
gboolean fixture_load (Fixture *self, const char *system, ThrText description);

/* The same from "system/name", and fields as "declaration,offset,size,signed;...". */
void fixture_define (Fixture *self, const char *name, const char *fields, const char *print_format);

/* These lengthen the record as needed. */
void fixture_put (Fixture *self, gsize offset, gsize size, guint64 value);
void fixture_put_bytes (Fixture *self, gsize offset, const void *bytes, gsize size);

/* Gives every field a value that is well formed. Numbers have at most @n_bits bits. */
void fixture_fill (Fixture *self, GRand *random, guint n_bits);

ThrRecord fixture_get_record (Fixture *self);

/* The record's text, which lasts until the next call. */
const char *fixture_print (Fixture *self);

/* The descriptions in a trace.dat, as strings. */
GPtrArray *fixture_read_descriptions (const char *path, guint *long_size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Fixture, fixture_free)
