/* Small traces for tests, written as one event a line:
 *
 *   TIME CPU PID [SYSTEM/]EVENT [key=value ...]
 *   100 0 7 sched/sched_switch prev_comm=a prev_state=S next_comm=b next_pid=8
 *   120 0 8 print buf=B|8|frame
 *   lost CPU COUNT
 *   # narrowed: tasks
 *
 * A value runs up to the next ` key=`, and `buf` to the end of the line. The field
 * common_flags gives the context, and CPU -1 is none. They go through the real builder and loader. */

#pragma once

#include "core/session/loader.h"

/* Aborts the test if it cannot be loaded. */
ThrTrace *thr_test_trace_new (const char *lines);

/* Adds such a trace to @loader. */
void thr_test_trace_add_to_loader (ThrLoader *loader, const char *lines, ThrTime time_offset);

/* Runs @loader, or aborts the test. */
ThrTrace *thr_test_run_loader (ThrLoader *loader);

/* The path of a file in tests/data. It lasts until the test function returns. */
const char *thr_test_get_data_path (const char *name);

/* Loads a file in tests/data, or aborts the test. */
ThrTrace *thr_test_load (const char *name);
