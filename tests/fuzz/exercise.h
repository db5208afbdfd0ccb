/* Does to a trace what the programs do, and asserts what they rely on. */

#pragma once

#include "core/filter/filter.h"
#include "core/import/importer.h"

/* Loads @bytes with @importer and exercises the result. Returns FALSE if they are refused. */
gboolean thr_exercise_file (const ThrImporter *importer, GBytes *bytes);

/* Applies @filter, which may be NULL, and fills the CPUs' lanes. */
void thr_exercise_filter (ThrTrace *trace, ThrFilter *filter);

/* Aborts unless @text is UTF-8 that a terminal would not obey. */
void thr_assert_printable (const char *text);
