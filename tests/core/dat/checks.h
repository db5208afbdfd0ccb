/* Loading and assertions that the trace.dat tests share. */

#pragma once

#include "core/export/crop.h"
#include "core/model/record.h"
#include "tests/core/dat/test-dat.h"

ThrTrace *thr_test_dat_try_load (GBytes *file, GError **error);

/* These abort the test if it cannot be loaded. */
ThrTrace *thr_test_dat_load (GBytes *file);
ThrTrace *thr_test_dat_finish_and_load (ThrTestDat *dat);

/* A file of thr_test_dat_fill() at the top level. */
GBytes *thr_test_dat_make (const ThrTestDatShape *shape, guint n_cpus, guint n_events);

/* The path of an empty file that lasts until the test function returns. */
const char *thr_test_dat_create_file (void);

/* Rewrites the file at @path in place, as a recorder does. */
void thr_test_dat_save (GBytes *file, const char *path);

/* The `value` of a test/sample, or -1. */
gint64 thr_test_dat_get_value (ThrRecordReader *reader, ThrEntryId entry);

/* Asserts that one of @messages matches the glob @pattern. */
void thr_test_assert_message (const GPtrArray *messages, const char *pattern);

/* Saves @crop of @trace, and loads that. */
ThrTrace *thr_test_crop_and_load (ThrTrace *trace, const ThrCrop *crop);

/* Asserts its gaps, written as "CPU:START-END/COUNT" with spaces between. An instance's name comes first. */
void thr_test_assert_gaps (const ThrTrace *trace, const char *expected);
