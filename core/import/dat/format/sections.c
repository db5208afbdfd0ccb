#include "core/import/dat/format/sections.h"

gboolean
thr_dat_take_text (ThrReader *reader, gsize width, ThrText *text)
{
  ThrReader part;
  guint64 size;

  if (!thr_reader_unsigned (reader, width, &size) || !thr_reader_take (reader, size, &part))
    return FALSE;

  *text = (ThrText){ (const char *) part.data, part.size };
  return TRUE;
}

/* A format that the catalog refuses matters only if it has events, and they get a warning. */
gboolean
thr_dat_read_system (ThrDatCatalog *catalog, ThrReader *reader, const char *system, guint *n_formats)
{
  guint64 count;
  ThrText format;

  if (!thr_reader_unsigned (reader, 4, &count))
    return FALSE;

  for (guint64 i = 0; i < count; i++)
    {
      if ((*n_formats)++ == THR_DAT_MAX_FORMATS || !thr_dat_take_text (reader, 8, &format))
        return FALSE;
      thr_dat_catalog_add_format (catalog, system, format);
    }
  return TRUE;
}

gboolean
thr_dat_read_systems (ThrDatCatalog *catalog, ThrReader *reader, guint *n_formats)
{
  const char *system;
  guint64 count;

  if (!thr_reader_unsigned (reader, 4, &count))
    return FALSE;

  for (guint64 i = 0; i < count; i++)
    if (!thr_reader_string (reader, &system) || strlen (system) > THR_MAX_NAME_LENGTH
        || !thr_dat_read_system (catalog, reader, system, n_formats))
      return FALSE;
  return TRUE;
}
