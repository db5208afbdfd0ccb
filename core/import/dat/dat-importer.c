/* Imports a trace.dat: its layout and metadata at once, and its events as they are merged. */

#include "core/import/importer.h"

#include "core/base/error.h"
#include "core/import/builder.h"
#include "core/import/dat/dat-source.h"
#include "core/import/dat/last-boot.h"
#include "core/import/dat/scanner.h"
#include "core/import/dat/streams.h"

#include <glib/gi18n.h>

/* Hands what a trace.dat says about its machine and kernel to the source and the builder. */

/* The kernel keeps at most as many names as there can be pids. */
#define MAX_TASK_NAMES (1u << 22)

typedef struct
{
  ThrDatCatalog *catalog;
  ThrBuilder *builder;
  guint n_formats;
} Context;

/* Text that follows its size, a number of @width bytes. */
static gboolean
take_text (ThrReader *reader, gsize width, ThrText *text)
{
  ThrReader part;
  guint64 size;

  if (!thr_reader_unsigned (reader, width, &size) || !thr_reader_take (reader, size, &part))
    return FALSE;

  *text = (ThrText){ (const char *) part.data, part.size };
  return TRUE;
}

/* A format that the catalog refuses matters only if it has events, and they get a warning. */
static gboolean
read_system (Context *self, ThrReader *reader, const char *system)
{
  guint64 count;
  ThrText format;

  if (!thr_reader_unsigned (reader, 4, &count))
    return FALSE;

  for (guint64 i = 0; i < count; i++)
    {
      if (self->n_formats++ == THR_DAT_MAX_FORMATS || !take_text (reader, 8, &format))
        return FALSE;
      thr_dat_catalog_add_format (self->catalog, system, format);
    }
  return TRUE;
}

static gboolean
read_ftrace_formats (Context *self, ThrReader *reader)
{
  return read_system (self, reader, "ftrace");
}

static gboolean
read_event_formats (Context *self, ThrReader *reader)
{
  const char *system;
  guint64 count;

  if (!thr_reader_unsigned (reader, 4, &count))
    return FALSE;

  for (guint64 i = 0; i < count; i++)
    if (!thr_reader_string (reader, &system) || strlen (system) >= THR_DAT_MAX_NAME_SIZE
        || !read_system (self, reader, system))
      return FALSE;
  return TRUE;
}

static gboolean
read_symbols (Context *self, ThrReader *reader)
{
  ThrText symbols;

  if (!take_text (reader, 4, &symbols))
    return FALSE;

  thr_dat_catalog_set_symbols (self->catalog, symbols);
  return TRUE;
}

static gboolean
read_printk_formats (Context *self, ThrReader *reader)
{
  ThrText formats;

  if (!take_text (reader, 4, &formats))
    return FALSE;

  thr_dat_catalog_set_printk_formats (self->catalog, formats);
  return TRUE;
}

/* Lines of "PID NAME". */
static gboolean
read_command_lines (Context *self, ThrReader *reader)
{
  ThrText lines;

  if (!take_text (reader, 8, &lines))
    return FALSE;

  for (guint i = 0; i < MAX_TASK_NAMES && lines.length > 0; i++)
    {
      ThrText name = thr_text_split (&lines, '\n');
      guint64 pid;

      if (thr_text_to_unsigned (thr_text_split (&name, ' '), &pid) && pid > 0 && pid <= G_MAXINT32
          && name.length > 0 && !thr_text_equal (name, THR_TEXT ("<...>")))
        thr_builder_add_fallback_name (self->builder, pid, name);
    }
  return TRUE;
}

static void
read_sections (ThrDatSource *source, ThrBuilder *builder)
{
  static const struct
  {
    ThrDatId id;
    gboolean (*read) (Context *self, ThrReader *reader);
    const char *consequence;
  } handlers[] = {
    { THR_DAT_ID_FTRACE_FORMATS, read_ftrace_formats, N_ ("Events may lack their names and fields") },
    { THR_DAT_ID_EVENT_FORMATS, read_event_formats, N_ ("Events may lack their names and fields") },
    { THR_DAT_ID_SYMBOLS, read_symbols, N_ ("Functions are shown by their addresses") },
    { THR_DAT_ID_PRINTK_FORMATS, read_printk_formats, N_ ("Events may lack their text") },
    { THR_DAT_ID_COMMAND_LINES, read_command_lines, N_ ("Tasks may lack their names") },
  };
  const ThrDatLayout *layout = source->layout;
  Context context = { source->catalog, builder };

  for (guint i = 0; i < G_N_ELEMENTS (handlers); i++)
    {
      const ThrDatSection *section = &layout->sections[handlers[i].id];
      g_autoptr (GBytes) contents = NULL;
      g_autoptr (GError) damage = NULL;

      if (section->size == 0)
        continue;

      contents = thr_dat_read_section_for_boot (layout, handlers[i].id, &damage);

      /* The catalog copies it, and later makes tables of it. */
      if (contents != NULL && !thr_builder_claim_memory (builder, 2 * (guint64) g_bytes_get_size (contents)))
        return;

      if (contents != NULL)
        {
          ThrReader reader = thr_dat_layout_make_reader (layout, contents);
          ThrDatScanner place =
              thr_dat_layout_make_scanner (layout, section->offset, thr_dat_describe_section (section->id));

          if (handlers[i].read (&context, &reader))
            continue;

          place.position += section->is_compressed ? 0 : reader.position;
          thr_dat_scanner_report_damage (&place, &damage);
        }
      thr_builder_warn (builder, "%s. %s", damage->message, _ (handlers[i].consequence));
    }
}

static GBytes *
read_btf (gconstpointer data)
{
  const ThrDatLayout *layout = data;

  return thr_dat_layout_read_section (layout, &layout->sections[THR_DAT_ID_BTF], NULL);
}

/* "Linux HOST RELEASE MACHINE", where the host's name may be empty or have spaces. */
static void
read_uname (ThrSource *source, ThrText text)
{
  g_autofree char *line = g_strndup (text.data, MIN (text.length, 4 * THR_DAT_MAX_NAME_SIZE));
  g_auto (GStrv) words = g_strsplit (g_strchomp (line), " ", 0);
  guint n_words = g_strv_length (words);

  if (n_words >= 4)
    {
      source->kernel_release = g_strdup (words[n_words - 2]);
      source->architecture = g_strdup (words[n_words - 1]);
    }
}

/* Fills the catalog and the ThrSource, and adds the saved task names. Damage gets a warning. */
static void
read_metadata (ThrDatSource *source, ThrBuilder *builder)
{
  ThrDatLayout *layout = source->layout;
  const ThrDatOption *uname = thr_dat_layout_find_option (layout, THR_DAT_ID_UNAME);

  if (uname != NULL)
    read_uname (&source->parent, thr_dat_option_get_text (uname));
  if (layout->n_cpus > 0)
    source->parent.clock = g_strdup (source->streams[0].buffer->clock);
  source->parent.narrowing = layout->narrowing;

  read_sections (source, builder);
  if (layout->sections[THR_DAT_ID_BTF].size > 0)
    thr_dat_catalog_set_btf_reader (source->catalog, read_btf, layout);
  thr_dat_catalog_get_state_letters (source->catalog, source->parent.state_letters);
}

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
  read_metadata (source, builder);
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
