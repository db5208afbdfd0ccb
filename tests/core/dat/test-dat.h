/* Writes trace.dat files of any shape, for tests. Their events are all of the type
 * test/sample, whose field `value` is as wide as the kernel's long. */

#pragma once

#include "core/import/dat/layout.h"
#include "tests/support/test-trace.h"

#define THR_TEST_DAT_SAMPLE_ID 300
#define THR_TEST_DAT_PID 42            /* its saved name is "worker" */
#define THR_TEST_DAT_SYMBOL 0xc0001000 /* of "do_work" */

typedef struct
{
  const char *name; /* for a test's path */
  guint version;
  ThrPacking compression;
  gboolean big_endian;
  guint long_size;
  guint page_size;
} ThrTestDatShape;

/* Between them they have every version, compression, byte order and word size. */
extern const ThrTestDatShape thr_test_dat_shapes[8];

extern const ThrTestDatShape thr_test_dat_v6, thr_test_dat_v7_plain, thr_test_dat_v7_zstd;

/* Adds a test under @path for each of thr_test_dat_shapes, which it gets as its data. */
void thr_test_dat_add_for_shapes (const char *path, GTestDataFunc func);

typedef struct _ThrTestDat ThrTestDat;

ThrTestDat *thr_test_dat_new (const ThrTestDatShape *shape);
void thr_test_dat_free (ThrTestDat *self);

/* The entries that follow are of this CPU. Buffers come one after the other, with the
 * top level, "", first, and their CPUs in rising order. */
void thr_test_dat_begin_cpu (ThrTestDat *self, const char *buffer, guint cpu);

/* Starts a new page or adds a time extend where needed. @n_extra bytes follow the value. */
void thr_test_dat_add_event (ThrTestDat *self, guint64 time, guint32 value, gsize n_extra);
void thr_test_dat_add_event_with_id (ThrTestDat *self, guint64 time, guint16 kernel_id);
void thr_test_dat_add_discarded (ThrTestDat *self, guint64 time);
void thr_test_dat_add_stamp (ThrTestDat *self, guint64 time);

/* Starts a page that says that events were lost before it; 0 stores no count. */
void thr_test_dat_lose_events (ThrTestDat *self, guint32 count);

/* Adds @n_events to each of @n_cpus, with the values 0, 1, 2 ... and every kind of entry. */
void thr_test_dat_fill (ThrTestDat *self, const char *buffer, guint n_cpus, guint n_events);

/* Begins an option, whose value the next two append to. */
void thr_test_dat_add_option (ThrTestDat *self, guint16 id);
void thr_test_dat_append_number (ThrTestDat *self, gsize size, guint64 number);
void thr_test_dat_append_string (ThrTestDat *self, const char *string);

/* Adds an option of CPU statistics. */
void thr_test_dat_add_statistics (ThrTestDat *self, const char *text);

/* The text of the symbols, the printk formats or, in version 7, of a section after the task names. */
void thr_test_dat_set_text (ThrTestDat *self, ThrDatId id, const char *text);

/* In version 7, a buffer has the clock that is set when it begins. */
void thr_test_dat_set_clock (ThrTestDat *self, const char *clock);

GBytes *thr_test_dat_finish (ThrTestDat *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrTestDat, thr_test_dat_free)
