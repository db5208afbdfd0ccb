/* A place for a test's files. G_TEST_OPTION_ISOLATE_DIRS would do, but it leaks. */

#pragma once

/* An empty folder, the same throughout one test function, and removed when that returns. */
const char *thr_test_get_scratch_folder (void);
