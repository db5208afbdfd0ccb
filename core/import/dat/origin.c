/* Picks the metadata that stays true when events are taken away. */

#include "core/import/dat/origin.h"

#include "core/import/dat/dat-source.h"
#include "core/import/dat/last-boot.h"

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
    /* The symbols and strings have been moved by this. */
    case THR_DAT_ID_LAST_BOOT:
    /* The machine, the streams and their gaps say these. */
    case THR_DAT_ID_CLOCK:
    case THR_DAT_ID_CPU_COUNT:
    case THR_DAT_ID_CPU_STATISTICS:
      return FALSE;
    default:
      /* The rest of the known ones are about the places of sections. */
      return id < THR_DAT_ID_STRINGS || id >= THR_DAT_FIRST_UNKNOWN_ID;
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

  for (guint id = THR_DAT_ID_HEADERS; id < THR_DAT_N_IDS; id++)
    if (layout->sections[id].size > 0)
      origin->sections[id] = thr_dat_read_section_for_boot (layout, id, NULL);

  origin->options = g_array_new (FALSE, FALSE, sizeof (ThrDatOption));
  for (guint i = 0; i < layout->options->len; i++)
    if (holds_for_any_part (g_array_index (layout->options, ThrDatOption, i).id))
      g_array_append_val (origin->options, g_array_index (layout->options, ThrDatOption, i));

  origin->streams = g_new (ThrDatOriginStream, layout->n_cpus);
  for (guint i = 0; i < layout->n_cpus; i++)
    {
      const ThrDatBuffer *buffer = self->streams[i].buffer;
      ThrDatClock clock = thr_dat_clock_for_buffer (&self->clock, buffer);
      ThrDatOriginStream *stream = &origin->streams[i];

      *stream = (ThrDatOriginStream){ .buffer = buffer->name, .page_format = buffer->page_format };
      stream->clock = thr_dat_clock_choose_for_writing (&clock, &stream->ns_per_tick);
      origin->machine.n_cpus = MAX (origin->machine.n_cpus, self->streams[i].cpu->number + 1);
    }
}
