/* Counts the packets whose data Thresher does not show, so that nobody takes an empty
 * view for an empty trace. */

#pragma once

#include "core/import/builder.h"

#define THR_PERFETTO_N_UNSHOWN_KINDS 12

/* Start from all zeros. */
typedef struct
{
  guint64 n_packets[THR_PERFETTO_N_UNSHOWN_KINDS];
} ThrPerfettoUnshown;

/* @kind is the field number of a payload. Those that are only bookkeeping do not count. */
void thr_perfetto_unshown_add (ThrPerfettoUnshown *self, guint32 kind);

/* Gives one notice, if anything was counted. */
void thr_perfetto_unshown_report (const ThrPerfettoUnshown *self, ThrBuilder *builder);
