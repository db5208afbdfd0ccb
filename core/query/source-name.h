/* What a file is called wherever the files of a trace must be told apart. */

#pragma once

#include "core/model/trace.h"

/* Printable, and unlike the name of any other source: "trace.dat" if that is enough, else
 * "guest/trace.dat", else "trace.dat (2)". */
char *thr_source_format_name (const ThrSource *self, const ThrTrace *trace);
