/* ANDs flags with what a table gives for each id in a column.
 *
 * Looking up a table cannot be vectorised on every processor, but comparing can. Most
 * rules name a few ids or neighbours, so their table is a few ranges to compare with. */

#pragma once

#include <glib.h>

typedef struct _ThrFlagPass ThrFlagPass;

/* Takes @table, which holds ThrVisibleBits for each id below @n_ids. */
ThrFlagPass *thr_flag_pass_new (guint8 *table, guint n_ids);
void thr_flag_pass_free (ThrFlagPass *self);

void thr_flag_pass_run_16 (const ThrFlagPass *self, const guint16 *ids, gsize count, guint8 *visible);
void thr_flag_pass_run_32 (const ThrFlagPass *self, const guint32 *ids, gsize count, guint8 *visible);
