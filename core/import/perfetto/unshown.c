/* Names the payloads that we do not read. */

#include "core/import/perfetto/unshown.h"

#include <glib/gi18n.h>

/* Lists of field numbers end with 0. */

static const guint32 bookkeeping[] = {
  33,         /* the trace's configuration */
  36,         /* the sync marker */
  43, 44, 60, /* descriptors of processes, threads and tracks, for track events */
  47,         /* Android's packages */
  67,         /* CPU models */
  72,         /* protobuf extensions */
  89,         /* the trace's UUID */
  0,
};

static const struct
{
  const char *name;
  guint32 kinds[5];
} groups[THR_PERFETTO_N_UNSHOWN_KINDS] = {
  /* Translators: these are kinds of data in a Perfetto trace, for a list. */
  { N_ ("track events"), { 11 } },
  { N_ ("Chrome events"), { 5 } },
  { N_ ("Android log"), { 39 } },
  { N_ ("frame timeline"), { 76 } },
  { N_ ("heap profiles"), { 37, 56 } },
  { N_ ("battery counters"), { 38 } },
  { N_ ("power rails"), { 40 } },
  { N_ ("GPU counters and render stages"), { 52, 53 } },
  { N_ ("stack samples in other formats"), { 54, 135 } },
  { N_ ("scheduling without ftrace"), { 117, 118, 120, 122 } },
  { N_ ("statsd atoms"), { 84 } },
  { N_ ("other data") },
};

static gboolean
list_contains (const guint32 *list, guint32 kind)
{
  while (*list != 0 && *list != kind)
    list++;
  return *list != 0;
}

void
thr_perfetto_unshown_add (ThrPerfettoUnshown *self, guint32 kind)
{
  gsize group = 0;

  if (kind == 0 || list_contains (bookkeeping, kind))
    return;

  while (group < G_N_ELEMENTS (groups) - 1 && !list_contains (groups[group].kinds, kind))
    group++;
  self->n_packets[group]++;
}

void
thr_perfetto_unshown_report (const ThrPerfettoUnshown *self, ThrBuilder *builder)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (gsize group = 0; group < G_N_ELEMENTS (groups); group++)
    {
      unsigned long long count = self->n_packets[group];

      if (count == 0)
        continue;
      if (list->len > 0)
        g_string_append (list, ", ");
      /* Translators: %s is a kind of data, such as "track events". */
      g_string_append_printf (list, ngettext ("%s (%llu packet)", "%s (%llu packets)", count),
                              _ (groups[group].name), count);
    }

  if (list->len > 0)
    thr_builder_notice (builder, _ ("The file also holds data that Thresher does not show: %s"), list->str);
}
