/* Has libtraceevent write the conversions that we have no code for.
 *
 * The library crashes on damaged formats and records, and is not thread-safe. So it
 * never sees either: it gets a format that we wrote, of one conversion from a fixed
 * list, and a copy of the value in a record of just the size that the format says. */

#pragma once

#include "core/base/text.h"

typedef struct _ThrLibraryFormat ThrLibraryFormat;

/* NULL unless the library knows %p with @extension. The result is never freed. */
const ThrLibraryFormat *thr_library_format_get (const char *extension, gboolean big_endian);

/* May be called from any thread. Returns FALSE if there are too few @bytes. */
gboolean thr_library_format_append (const ThrLibraryFormat *self, ThrText bytes, GString *string);
