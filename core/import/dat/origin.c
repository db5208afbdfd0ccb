/* Picks the metadata that stays true when events are taken away. */

#include "core/import/dat/origin.h"

#include "core/import/dat/dat-source.h"

/* What trace-cmd calls a cycle counter once it is converted. */
#define CONVERTED_CLOCK "tsc2nsec"

static gboolean
holds_for_any_part (guint id)
{
  switch (id)
    {
    /* A record's time has been through these already. */
    case THR_DAT_ID_DATE:
    case THR_DAT_ID_OFFSET:
    case THR_DAT_ID_TIME_SHIFT:
    case THR_DAT_ID_TSC_TO_NS:
    /* The machine and the streams say these. */
    case THR_DAT_ID_CLOCK:
    case THR_DAT_ID_CPU_COUNT:
    case THR_DAT_ID_CPU_STATISTICS:
      return FALSE;
    default:
      /* Later ones hold file offsets, or may. */
      return id < THR_DAT_ID_STRINGS;
    }
}

static guint32
read_cpu_count (const ThrDatLayout *layout)
{
  const ThrDatOption *option = thr_dat_layout_find_option (layout, THR_DAT_ID_CPU_COUNT);

  if (option == NULL || g_bytes_get_size (option->value) != 4)
    return 0;
  return MIN (thr_load_u32 (g_bytes_get_data (option->value, NULL), layout->big_endian), THR_MAX_CPUS);
}

void
thr_dat_get_origin (const ThrSource *source, ThrDatOrigin *origin)
{
  const ThrDatSource *self = thr_dat_source_from_source (source);
  const ThrDatLayout *layout = self->layout;

  origin->machine = (ThrDatMachine){ layout->big_endian, layout->user_long_size, layout->page_format.size,
                                     read_cpu_count (layout) };

  for (guint id = THR_DAT_ID_HEADERS; id <= THR_DAT_ID_COMMAND_LINES; id++)
    if (layout->sections[id].size > 0)
      origin->sections[id] = thr_dat_layout_read_section (layout, &layout->sections[id], NULL);

  origin->options = g_array_new (FALSE, FALSE, sizeof (ThrDatOption));
  for (guint i = 0; i < layout->options->len; i++)
    if (holds_for_any_part (g_array_index (layout->options, ThrDatOption, i).id))
      g_array_append_val (origin->options, g_array_index (layout->options, ThrDatOption, i));

  origin->streams = g_new (ThrDatOriginStream, layout->n_cpus);
  for (guint i = 0; i < layout->n_cpus; i++)
    {
      const ThrDatBuffer *buffer = self->streams[i].buffer;
      const char *clock = self->clock.multiplier != 0 ? CONVERTED_CLOCK : buffer->clock;

      origin->streams[i] = (ThrDatOriginStream){ buffer->name, clock, buffer->page_format, 1 };
      origin->machine.n_cpus = MAX (origin->machine.n_cpus, self->streams[i].cpu->number + 1);
    }
}
