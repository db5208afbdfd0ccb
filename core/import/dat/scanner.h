/* Reads the small parts of a trace.dat's headers straight from the file. Errors give
 * the offset and @what was being read, a phrase such as "event formats". */

#pragma once

#include "core/base/input.h"

/* Of a buffer, an event system or a compression algorithm, with its NUL. */
#define THR_DAT_MAX_NAME_SIZE 256

#define THR_DAT_MAX_SECTION_SIZE (256u << 20)

typedef struct
{
  ThrInput *input;
  gboolean big_endian;
  guint64 position;
  const char *what;
} ThrDatScanner;

gboolean thr_dat_scanner_skip (ThrDatScanner *self, guint64 size, GError **error);
gboolean thr_dat_scanner_read (ThrDatScanner *self, void *bytes, gsize size, GError **error);

/* Allocates nothing unless the file holds @size bytes, and they are at most THR_DAT_MAX_SECTION_SIZE. */
GBytes *thr_dat_scanner_read_bytes (ThrDatScanner *self, guint64 size, GError **error);

/* An unsigned integer of 1, 2, 4 or 8 bytes. */
gboolean thr_dat_scanner_read_number (ThrDatScanner *self, gsize size, guint64 *value, GError **error);

gboolean thr_dat_scanner_read_name (ThrDatScanner *self, char name[THR_DAT_MAX_NAME_SIZE], GError **error);

/* Moves past @word and its NUL, if they come next. */
gboolean thr_dat_scanner_accept (ThrDatScanner *self, const char *word);

/* The same, but it is an error if they do not. */
gboolean thr_dat_scanner_expect (ThrDatScanner *self, const char *word, GError **error);

/* Sets @error to say that what is at the present position makes no sense. */
void thr_dat_scanner_report_damage (const ThrDatScanner *self, GError **error);

/* Sets @error to say that it has @size bytes, which is too many. */
void thr_dat_scanner_report_excess (const ThrDatScanner *self, guint64 size, GError **error);
