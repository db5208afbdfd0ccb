/* An open perf.data file. */

#pragma once

#include "core/import/dat/format/catalog.h"
#include "core/import/perf-data/record.h"
#include "core/import/perf-data/symbols.h"

/* A locator is the offset of a record, in the file or, with the first bit, in what was compressed in it.
 * With the second it is a position in `shares`. */
#define THR_PERF_UNPACKED (G_GUINT64_CONSTANT (1) << 46)
#define THR_PERF_SHARE (G_GUINT64_CONSTANT (1) << 47)

/* The sample of a group's leader stands for one of each event in the group that has counted since the last.
 */
typedef struct
{
  guint64 locator, period;
  ThrPerfAttr *attr;
} ThrPerfShare;

typedef struct
{
  ThrSource parent;
  gboolean big_endian;
  ThrInput *inputs[2]; /* the file, and what was compressed in it or NULL */
  ThrPerfAttrs attrs;
  ThrDatCatalog *catalog; /* NULL if it has no formats of tracepoints */
  ThrPerfSymbols *symbols;
  GArray *shares; /* in file order */
  const ThrEventType *switch_type;
} ThrPerfSource;

ThrPerfSource *thr_perf_source_new (ThrInput *input, const ThrSymbolPlaces *places);

/* New types, for thr_builder_add_type(). */
ThrEventType *thr_perf_sample_type_new (const char *system, const char *name);
ThrEventType *thr_perf_switch_type_new (void);

/* A sample, or a switch. */
typedef struct
{
  ThrPerfDataRecord record;
  ThrPerfStamp stamp;
  ThrPerfParts parts;
  gint32 previous, next; /* of a switch; either may be THR_PID_UNKNOWN */
  gpointer cursor;
} ThrPerfDataEvent;

/* Once @event has its `record` and `stamp`, reads the rest. It gives @record its type and its payload, which
 * borrow from @event. FALSE if it is damaged. */
gboolean thr_perf_source_decode (const ThrPerfSource *self, ThrPerfDataEvent *event, ThrRecord *record);
