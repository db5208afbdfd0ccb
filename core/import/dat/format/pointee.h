/* The common %p conversions that show what the pointer points to. */

#pragma once

#include "core/import/dat/format/conversion.h"

/* Returns FALSE if there are too few @bytes. */
typedef gboolean (*ThrPointeeFunc) (const ThrConversion *conversion, ThrText bytes, GString *string);

/* What writes %p with @extension, or NULL. */
ThrPointeeFunc thr_pointee_find_func (const char *extension);
