/* The common %p conversions that show what the pointer points to. */

#pragma once

#include "core/import/dat/format/conversion.h"

/* Returns FALSE if there are too few @bytes. */
typedef gboolean (*ThrPointeeFunc) (const ThrConversion *conversion,
                                    const ThrKernel *kernel,
                                    ThrText bytes,
                                    GString *string);

/* What writes %p with @extension, or NULL. */
ThrPointeeFunc thr_pointee_find_func (const char *extension);

/* As %*pb does with an array of longs: at most @n_bits, in groups of 32, the highest first. */
void thr_append_bitmap (GString *string, const ThrKernel *kernel, ThrText bytes, gsize n_bits);
