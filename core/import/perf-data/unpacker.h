/* `perf record -z` spreads one Zstandard stream of records over records of its own. */

#pragma once

#include <gio/gio.h>

/* Takes @size bytes of whole records, and gives the records that are compressed in them. */
GConverter *thr_perf_unpacker_new (guint64 size, gboolean big_endian);
