/* A cursor in a trace.dat whose errors say where they arose. */

#include "core/import/dat/scanner.h"

#include "core/base/error.h"
#include "core/base/reader.h"

#include <glib/gi18n.h>

static gboolean
check_room (const ThrDatScanner *self, guint64 size, GError **error)
{
  guint64 file_size = thr_input_get_size (self->input);

  if (self->position <= file_size && size <= file_size - self->position)
    return TRUE;

  return thr_fail (error, THR_ERROR_TRUNCATED,
                   /* Translators: %s names a part of the file, such as "event formats". */
                   ngettext ("The file ends at byte %llu, but should have %llu byte at byte %llu (%s)",
                             "The file ends at byte %llu, but should have %llu bytes at byte %llu (%s)",
                             size),
                   (unsigned long long) file_size, (unsigned long long) size,
                   (unsigned long long) self->position, self->what);
}

void
thr_dat_scanner_report_damage (const ThrDatScanner *self, GError **error)
{
  /* Translators: %s names a part of the file, such as "event formats". */
  g_set_error (error, THR_ERROR, THR_ERROR_DAMAGED, _ ("The file is damaged at byte %llu (%s)"),
               (unsigned long long) self->position, self->what);
}

void
thr_dat_scanner_report_excess (const ThrDatScanner *self, guint64 size, GError **error)
{
  g_autofree char *size_text = g_format_size_full (size, G_FORMAT_SIZE_IEC_UNITS);

  g_set_error (error, THR_ERROR, THR_ERROR_LIMIT,
               /* Translators: a part of the file, such as "event formats", and a size, such as "1.5 GiB". */
               _ ("The part at byte %llu (%s) would take %s, which is past the limit or more than is free"),
               (unsigned long long) self->position, self->what, size_text);
}

gboolean
thr_dat_scanner_skip (ThrDatScanner *self, guint64 size, GError **error)
{
  if (!check_room (self, size, error))
    return FALSE;

  self->position += size;
  return TRUE;
}

gboolean
thr_dat_scanner_read (ThrDatScanner *self, void *bytes, gsize size, GError **error)
{
  if (!check_room (self, size, error))
    return FALSE;
  if (size > 0 && thr_input_read (self->input, self->position, bytes, size) != size)
    return thr_fail (error, THR_ERROR_TRUNCATED,
                     /* Translators: %s names a part of the file, such as "event formats". */
                     _ ("The file cannot be read at byte %llu (%s)"), (unsigned long long) self->position,
                     self->what);

  self->position += size;
  return TRUE;
}

GBytes *
thr_dat_scanner_read_bytes (ThrDatScanner *self, guint64 size, GError **error)
{
  g_autofree guint8 *bytes = NULL;

  if (!check_room (self, size, error))
    return NULL;

  if (size <= THR_DAT_MAX_SECTION_SIZE)
    bytes = g_try_malloc (MAX (size, 1));
  if (bytes == NULL)
    {
      thr_dat_scanner_report_excess (self, size, error);
      return NULL;
    }

  if (!thr_dat_scanner_read (self, bytes, size, error))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&bytes), size);
}

gboolean
thr_dat_scanner_read_number (ThrDatScanner *self, gsize size, guint64 *value, GError **error)
{
  guint8 bytes[8] = { 0 };

  if (!thr_dat_scanner_read (self, bytes, size, error))
    return FALSE;

  *value = thr_load_integer (bytes, size, FALSE, self->big_endian);
  return TRUE;
}

gboolean
thr_dat_scanner_read_name (ThrDatScanner *self, char name[THR_DAT_MAX_NAME_SIZE], GError **error)
{
  gsize size = thr_input_read (self->input, self->position, name, THR_DAT_MAX_NAME_SIZE);

  if (memchr (name, 0, size) != NULL)
    return thr_dat_scanner_skip (self, strlen (name) + 1, error);

  if (check_room (self, size + 1, error))
    thr_dat_scanner_report_damage (self, error);
  return FALSE;
}

gboolean
thr_dat_scanner_accept (ThrDatScanner *self, const char *word)
{
  ThrDatScanner ahead = *self;
  char name[THR_DAT_MAX_NAME_SIZE];

  if (!thr_dat_scanner_read_name (&ahead, name, NULL) || !g_str_equal (name, word))
    return FALSE;

  *self = ahead;
  return TRUE;
}

gboolean
thr_dat_scanner_expect (ThrDatScanner *self, const char *word, GError **error)
{
  if (thr_dat_scanner_accept (self, word))
    return TRUE;

  if (check_room (self, strlen (word) + 1, error))
    thr_dat_scanner_report_damage (self, error);
  return FALSE;
}
