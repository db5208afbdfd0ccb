/* Names the addresses of one recording. Fill it from one thread and finish it; any thread may then ask. */

#pragma once

#include "core/import/builder.h"
#include "core/import/perf-data/memory-map.h"

typedef struct _ThrPerfSymbols ThrPerfSymbols;

ThrPerfSymbols *thr_perf_symbols_new (const ThrSymbolPlaces *places);
void thr_perf_symbols_free (ThrPerfSymbols *self);

ThrPerfMemoryMap *thr_perf_symbols_get_map (const ThrPerfSymbols *self);

/* Gives @mapping, which @pid had of @path, its object. @build_id may be NULL. */
void thr_perf_symbols_add_object (ThrPerfSymbols *self,
                                  ThrPerfMapping *mapping,
                                  gint32 pid,
                                  ThrText path,
                                  const char *build_id);

/* For the mappings of @path that have no build id of their own. */
void
thr_perf_symbols_add_build_id (ThrPerfSymbols *self, ThrText path, gboolean in_kernel, const char *build_id);

/* Finds the kernel's symbols. @host is the name of the machine that recorded @source, or NULL. It fails only
 * for the user's files. */
gboolean
thr_perf_symbols_finish (ThrPerfSymbols *self, const ThrSource *source, const char *host, GError **error);

/* The text of kallsyms, if its addresses are those of the recording, or else NULL. */
GBytes *thr_perf_symbols_get_kallsyms (const ThrPerfSymbols *self);

/* Says what is missing, and what would name it. */
void thr_perf_symbols_report (const ThrPerfSymbols *self, ThrBuilder *builder);

typedef struct
{
  const char *symbol; /* either may be NULL */
  const char *label;  /* of its object */
} ThrPerfPlace;

ThrPerfPlace thr_perf_symbols_find_in_kernel (ThrPerfSymbols *self, guint64 address, guint64 time);
ThrPerfPlace thr_perf_image_find_place (const ThrPerfImage *image, guint64 address, guint64 time);
