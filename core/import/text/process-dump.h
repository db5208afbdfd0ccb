/* The output of `ps` that systrace puts in a page: a table of processes, and one of threads. */

#pragma once

#include "core/import/builder.h"

void thr_text_read_process_dump (ThrText text, ThrBuilder *builder);
