/* C++ and Rust symbols as their programmers wrote them. */

#pragma once

#include "core/base/text.h"

/* A new string, or NULL if @symbol is not mangled or its name would be unreasonably long. A C++ function
 * loses its parameters, as in perf, and a Rust one its hash. What follows +, @ or a space stays. */
char *thr_demangle (ThrText symbol);
