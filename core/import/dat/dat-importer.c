/* Imports a trace.dat: its layout and metadata at once, and its events as they are merged. */

#include "core/import/dat/dat-importer.h"

#include "core/base/error.h"
#include "core/import/dat/metadata.h"
#include "core/import/dat/streams.h"

#include <glib/gi18n.h>

static gboolean
probe (ThrText head)
{
  return thr_text_has_prefix (head, THR_TEXT (THR_DAT_MAGIC));
}

static void
comment_on_clocks (const ThrDatSource *source, ThrBuilder *builder)
{
  const ThrDatLayout *layout = source->layout;
  const char *main_clock = source->parent.clock;

  if (main_clock != NULL && !thr_dat_clock_gives_nanoseconds (&source->clock, main_clock))
    thr_builder_notice (
        builder, _ ("The “%s” clock does not count nanoseconds, so times and durations are in its own units"),
        main_clock);

  for (guint i = 0; i < layout->buffers->len && main_clock != NULL; i++)
    {
      const ThrDatBuffer *buffer = g_ptr_array_index (layout->buffers, i);

      if (buffer->cpus->len > 0 && buffer->clock != NULL && !g_str_equal (buffer->clock, main_clock))
        {
          thr_builder_notice (
              builder, _ ("Instance “%s” has the “%s” clock and not “%s”, so its events may be out of step"),
              buffer->name, buffer->clock, main_clock);
          return;
        }
    }
}

static gboolean
import (ThrInput *input, ThrBuilder *builder, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrDatLayout) layout = thr_dat_layout_read (input, cancellable, error);
  ThrDatSource *source;

  if (layout == NULL)
    return FALSE;
  if (layout->has_text && layout->n_cpus == 0)
    return thr_fail (
        error, THR_ERROR_UNSUPPORTED,
        _ ("The file holds a latency tracer’s report as text, and no events. “trace-cmd report” prints it"));

  for (guint i = 0; i < layout->warnings->len; i++)
    thr_builder_warn (builder, "%s", (const char *) g_ptr_array_index (layout->warnings, i));
  if (layout->has_text)
    thr_builder_notice (
        builder,
        _ ("The file also holds a latency tracer’s report as text, which “trace-cmd report” prints"));

  source = thr_dat_source_new (g_steal_pointer (&layout));
  thr_builder_set_source (builder, &source->parent);
  thr_dat_read_metadata (source, builder);
  thr_dat_clock_init (&source->clock, source->layout, builder);
  comment_on_clocks (source, builder);
  return thr_dat_add_streams (source, builder, error);
}

const ThrImporter thr_dat_importer = { .probe = probe, .import = import };
