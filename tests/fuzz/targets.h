/* The parsers that can be fuzzed. Each has a folder in corpus/ and a dictionary. */

#pragma once

#include "core/model/trace.h"

typedef struct
{
  const char *name;

  /* Aborts at a fault. Returns whether the parser accepted @input. */
  gboolean (*run) (GBytes *input);
} ThrFuzzTarget;

/* It ends with one that has no name. */
extern const ThrFuzzTarget thr_fuzz_targets[];

gboolean thr_fuzz_print_format (GBytes *input);
gboolean thr_fuzz_expression (GBytes *input);
gboolean thr_fuzz_workspace (GBytes *input);

/* A small trace, for the inputs that are not traces themselves. It is never freed. */
ThrTrace *thr_fuzz_get_trace (void);
