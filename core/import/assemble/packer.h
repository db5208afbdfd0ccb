/* Turns rows into entries, and shows them to the sightings on the way. */

#pragma once

#include "core/import/assemble/sightings.h"

typedef struct _ThrPacker ThrPacker;

/* It fills @entries, which must be empty. On any failure it stops the assembly. */
ThrPacker *thr_packer_new (ThrEntries *entries, ThrSightings *sightings);
void thr_packer_free (ThrPacker *self);

/* Makes room for @n_rows more, and for @n_expected if that is not too many. Returns how many pages of it
 * are then to be given to thr_packer_populate(), on any threads. */
gboolean thr_packer_reserve (ThrPacker *self, gsize n_rows, gsize n_expected, guint *n_pages);
void thr_packer_populate (const ThrPacker *self, guint page);

#define THR_PACKER_LOOK_AHEAD 24

/* They must be in time order, and after those before. The array must have THR_PACKER_LOOK_AHEAD more items,
 * of any value. */
void thr_packer_add (ThrPacker *self, const ThrRow *const *rows, gsize n_rows);

/* Completes the last block. */
void thr_packer_finish (ThrPacker *self);

/* The row of an entry that was packed, without what it said about tasks. */
ThrRow thr_row_unpack (const ThrEntries *entries, ThrEntryId entry, const ThrSightings *sightings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrPacker, thr_packer_free)
