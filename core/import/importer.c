/* The table of formats, and the unpacking that comes before any of them. */

#include "core/import/importer.h"

#include "core/base/error.h"
#include "core/base/zstd-decompressor.h"
#include "core/import/assemble/builder-private.h"
#include "core/import/dat/dat-importer.h"
#include "core/import/folded/folded-importer.h"
#include "core/import/perf/perf-importer.h"
#include "core/import/perfetto/perfetto-importer.h"
#include "core/import/refusal.h"
#include "core/import/text/text-importer.h"

#include <glib/gi18n.h>

/* Probed in order. Binary formats come first, as a text probe can match by accident. */
static const ThrImporter *const importers[] = {
  &thr_dat_importer,  &thr_perfetto_importer, &thr_perf_without_tasks_importer,
  &thr_text_importer, &thr_perf_importer,     &thr_folded_importer,
};

static ThrText
read_head (const ThrInput *input, char *buffer)
{
  return (ThrText){ buffer, thr_input_read (input, 0, buffer, THR_PROBE_SIZE) };
}

static GConverter *
create_decompressor (ThrText head)
{
  if (thr_text_has_prefix (head, THR_TEXT ("\x1f\x8b")))
    return G_CONVERTER (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP));

  /* A frame, or the skippable frame that pzstd writes first. */
  if (thr_text_has_prefix (head, THR_TEXT ("\x28\xb5\x2f\xfd"))
      || thr_text_has_prefix (head, THR_TEXT ("\x50\x2a\x4d\x18")))
    return thr_zstd_decompressor_new ();
  return NULL;
}

static gboolean
unpack (ThrBuilder *builder, GConverter *decompressor, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) damage = NULL;
  g_autoptr (ThrInput) unpacked =
      thr_input_convert (builder->input, 0, decompressor, &damage, cancellable, error);

  if (unpacked == NULL)
    return FALSE;

  if (damage != NULL && thr_input_get_size (unpacked) == 0)
    return thr_fail (error, THR_ERROR_DAMAGED, _ ("It cannot be unpacked: %s"), damage->message);
  if (damage != NULL)
    thr_builder_warn (
        builder,
        ngettext ("It is cut short or damaged, and only its first %llu byte could be unpacked (%s)",
                  "It is cut short or damaged, and only its first %llu bytes could be unpacked (%s)",
                  thr_input_get_size (unpacked)),
        (unsigned long long) thr_input_get_size (unpacked), damage->message);

  thr_builder_replace_input (builder, unpacked);
  return TRUE;
}

static const ThrImporter *
detect (ThrText head, GError **error)
{
  for (gsize i = 0; head.length > 0 && i < G_N_ELEMENTS (importers); i++)
    if (importers[i]->probe (head))
      return importers[i];

  thr_refuse_file (head, error);
  return NULL;
}

gboolean
thr_import (const ThrImporter *importer, ThrBuilder *builder, GCancellable *cancellable, GError **error)
{
  g_autofree char *buffer = g_malloc (THR_PROBE_SIZE);
  g_autoptr (GConverter) decompressor = create_decompressor (read_head (builder->input, buffer));

  if (decompressor == NULL || unpack (builder, decompressor, cancellable, error))
    {
      if (importer == NULL)
        importer = detect (read_head (builder->input, buffer), error);
      if (importer != NULL && importer->import (builder->input, builder, cancellable, error))
        return TRUE;
    }

  thr_builder_name_file_in_error (builder, error);
  return FALSE;
}
