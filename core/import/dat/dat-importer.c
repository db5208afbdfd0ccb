/* Imports a trace.dat: its layout and metadata at once, and its events as they are merged. */

#include "core/import/dat/dat-importer.h"

#include "core/base/error.h"
#include "core/import/dat/last-boot.h"
#include "core/import/dat/metadata.h"
#include "core/import/dat/streams.h"

#include <glib/gi18n.h>

static gboolean
probe (ThrText head)
{
  return thr_text_has_prefix (head, THR_TEXT (THR_DAT_MAGIC));
}

/* The file does not say how far apart two clocks are, so only their units can be made to agree. */
static void
set_up_clocks (ThrDatSource *source, ThrBuilder *builder)
{
  const ThrDatLayout *layout = source->layout;
  const char *main_clock = source->parent.clock;
  guint n_out_of_step = 0;

  thr_dat_clock_init (&source->clock, main_clock, layout, builder);
  for (guint i = 0; i < layout->buffers->len; i++)
    {
      const ThrDatBuffer *buffer = g_ptr_array_index (layout->buffers, i);
      ThrDatClock clock = thr_dat_clock_for_buffer (&source->clock, buffer);

      if (buffer->cpus->len == 0)
        continue;

      if (clock.counts_ticks && !source->parent.counts_ticks)
        thr_builder_notice (
            builder,
            _ ("The “%s” clock does not count nanoseconds, so times and durations are in its own units"),
            clock.name);
      source->parent.counts_ticks |= clock.counts_ticks;

      if (main_clock != NULL && !g_str_equal (clock.name, main_clock)
          && n_out_of_step++ < THR_DAT_MAX_WARNINGS)
        thr_builder_warn (
            builder, _ ("Instance “%s” has the “%s” clock and not “%s”, so its events may be out of step"),
            buffer->name, clock.name, main_clock);
    }
}

/* Takes @layout. */
static gboolean
import_boot (ThrDatLayout *layout, ThrBuilder *builder, GError **error)
{
  ThrDatSource *source = thr_dat_source_new (layout);

  thr_builder_set_source (builder, &source->parent);
  thr_dat_read_metadata (source, builder);
  set_up_clocks (source, builder);
  return thr_dat_add_streams (source, builder, error);
}

static gboolean
import (ThrInput *input, ThrBuilder *builder, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrDatLayout) layout = thr_dat_layout_read (input, cancellable, error);
  g_autoptr (ThrDatLayout) last_boot = NULL;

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

  thr_dat_mark_last_boot (layout);
  if (!thr_dat_has_two_boots (layout))
    return import_boot (g_steal_pointer (&layout), builder, error);

  /* Each boot has its own times, pids and addresses, so each is a source. */
  last_boot = thr_dat_layout_read (input, cancellable, error);
  if (last_boot == NULL)
    return FALSE;

  thr_dat_mark_last_boot (last_boot);
  thr_dat_keep_one_boot (layout, FALSE);
  thr_dat_keep_one_boot (last_boot, TRUE);
  return import_boot (g_steal_pointer (&layout), builder, error)
         && import_boot (g_steal_pointer (&last_boot), thr_builder_add_sibling (builder), error);
}

const ThrImporter thr_dat_importer = { .probe = probe, .import = import };
