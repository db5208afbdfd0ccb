/* Saved work in files of the test's own. */

#pragma once

#include "core/filter/visibility.h"
#include "core/session/workspace-file.h"
#include "tests/support/test-trace.h"

/* A path whose folder exists. Both last until the test function returns. */
const char *scratch_path (const char *name);

/* Reads a workspace, and fails unless its traces are there. */
ThrWorkspace *scratch_open (const char *path, GError **error);

/* The path of a scratch file that holds @text with each ' turned into ". */
const char *scratch_write (const char *name, const char *text);

/* The test's own copy of a file in tests/data. */
const char *scratch_copy (const char *name, const char *data_name);

/* Opens the traces of @workspace. What was said about them is joined in @warnings, and lasts as a path does.
 */
ThrVisibility *load_workspace (ThrWorkspace *workspace, ThrTrace *trace_or_null, const char **warnings);

#define assert_matches(text, pattern)                                                                        \
  g_assert_cmpstr (g_pattern_match_simple ((pattern), (text)) ? (pattern) : (text), ==, (pattern))
