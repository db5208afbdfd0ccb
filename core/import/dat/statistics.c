/* Reads the options of CPU statistics. Together they are one text: for each CPU a line "CPU: 0"
 * and its per_cpu/cpu0/stats, first for the top level, then under "Buffer: NAME" for each instance. */

#include "core/base/error.h"
#include "core/import/dat/layout-private.h"
#include "core/model/ids.h"

#include <glib/gi18n.h>

/* A CPU has nine, so this is enough for the most streams that a trace may have. */
#define MAX_LINES (1u << 20)

/* Far more than a kernel can count, and low enough to add up. */
#define MAX_COUNT (G_GUINT64_CONSTANT (1) << 60)

typedef struct
{
  ThrDatLayout *layout;
  ThrDatBuffer *buffer;         /* that the text is now about; NULL if the file lacks it */
  ThrDatStatistics *statistics; /* likewise, of the CPU */
  GHashTable *tables;           /* for each ThrDatBuffer, a table of ThrDatStatistics by CPU number */
} Parser;

gboolean
thr_dat_parse_statistics_heading (ThrText line, ThrText *name)
{
  ThrText label = thr_text_trim (thr_text_split (&line, ':'));

  *name = thr_text_trim (line);
  return thr_text_equal (label, THR_TEXT ("Buffer"));
}

static void
begin_cpu (Parser *self, guint64 number)
{
  GHashTable *table = g_hash_table_lookup (self->tables, self->buffer);

  self->statistics = NULL;
  if (self->buffer == NULL || number >= THR_MAX_CPUS)
    return;

  if (table == NULL)
    {
      table = g_hash_table_new_full (NULL, NULL, NULL, g_free);
      g_hash_table_insert (self->tables, self->buffer, table);
    }
  self->statistics = g_new0 (ThrDatStatistics, 1);
  g_hash_table_insert (table, GUINT_TO_POINTER (number), self->statistics);
}

static void
set_count (ThrDatStatistics *statistics, ThrText label, guint64 count)
{
  const struct
  {
    ThrText label;
    guint64 *count;
  } counts[] = {
    { THR_TEXT ("entries"), &statistics->n_entries },
    { THR_TEXT ("read events"), &statistics->n_read },
    { THR_TEXT ("overrun"), &statistics->n_overrun },
    { THR_TEXT ("dropped events"), &statistics->n_dropped },
    { THR_TEXT ("commit overrun"), &statistics->n_commit_overruns },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    if (thr_text_equal (label, counts[i].label))
      *counts[i].count = MIN (count, MAX_COUNT);
}

static void
parse_line (Parser *self, ThrText line)
{
  ThrText value = line, name;
  ThrText label = thr_text_split (&value, ':');
  guint64 number;

  self->layout->narrowing |= thr_narrowing_parse_line (line);
  if (thr_dat_parse_statistics_heading (line, &name))
    {
      self->buffer = thr_dat_layout_find_buffer (self->layout, name);
      self->statistics = NULL;
    }
  else if (!thr_text_to_unsigned (thr_text_trim (value), &number))
    return;
  else if (thr_text_equal (label, THR_TEXT ("CPU")))
    begin_cpu (self, number);
  else if (self->statistics != NULL)
    set_count (self->statistics, label, number);
}

/* A CPU that has no pages is added if it lost events. */
static gboolean
hand_out (ThrDatLayout *layout, ThrDatBuffer *buffer, GHashTable *table, GError **error)
{
  for (guint i = 0; i < buffer->cpus->len; i++)
    {
      ThrDatCpu *cpu = &g_array_index (buffer->cpus, ThrDatCpu, i);
      const ThrDatStatistics *statistics = g_hash_table_lookup (table, GUINT_TO_POINTER (cpu->number));

      if (statistics != NULL)
        cpu->statistics = *statistics;
      g_hash_table_remove (table, GUINT_TO_POINTER (cpu->number));
    }

  for (guint number = 0; g_hash_table_size (table) > 0; number++)
    {
      g_autofree ThrDatStatistics *statistics = NULL;

      if (g_hash_table_steal_extended (table, GUINT_TO_POINTER (number), NULL, (gpointer *) &statistics)
          && !thr_dat_layout_add_cpu (layout, buffer, &(ThrDatCpu){ number, .statistics = *statistics },
                                      error))
        return FALSE;
    }
  return TRUE;
}

gboolean
thr_dat_layout_read_statistics (ThrDatLayout *self, GError **error)
{
  g_autoptr (GHashTable) tables =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_hash_table_unref);
  Parser parser = { self, thr_dat_layout_find_buffer (self, THR_TEXT ("")), NULL, tables };
  guint n_lines = 0;

  for (guint i = 0; i < self->options->len; i++)
    {
      const ThrDatOption *option = &g_array_index (self->options, ThrDatOption, i);
      ThrText text = thr_dat_option_get_text (option);

      while (option->id == THR_DAT_ID_CPU_STATISTICS && text.length > 0)
        {
          if (++n_lines > MAX_LINES)
            return thr_fail (error, THR_ERROR_LIMIT,
                             _ ("The CPU statistics have more than the limit of %u lines"), MAX_LINES);
          parse_line (&parser, thr_text_split (&text, '\n'));
        }
    }

  for (guint i = 0; i < self->buffers->len; i++)
    {
      ThrDatBuffer *buffer = g_ptr_array_index (self->buffers, i);
      GHashTable *table = g_hash_table_lookup (tables, buffer);

      if (table != NULL && !hand_out (self, buffer, table, error))
        return FALSE;
    }
  return TRUE;
}
