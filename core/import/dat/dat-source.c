/* Answers questions about a trace.dat's events, most of them through its catalog. */

#include "core/import/dat/dat-source.h"

#include "core/import/dat/cursor.h"
#include "core/import/dat/last-boot.h"
#include "core/model/source.h"

/* Tells a writer what the events of an open trace.dat need around them. */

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

/* ThrSourceClass's get_dat_origin(). */
static void
get_origin (const ThrSource *source, ThrDatOrigin *origin)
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

ThrEventType *
thr_dat_create_unknown_type (guint kernel_id)
{
  g_autofree char *name = g_strdup_printf ("unknown_%u", kernel_id);
  ThrEventType *type = thr_event_type_new (NULL, name);

  thr_event_type_add_field (type, &(ThrField){ .name = "data",
                                               .kind = THR_FIELD_ARRAY,
                                               .storage = THR_STORAGE_REST,
                                               .offset = THR_DAT_COMMON_SIZE,
                                               .element_size = 1 });
  return type;
}

static gboolean
has_format (const ThrRecord *record)
{
  return record->type->importer_data != NULL;
}

static ThrDatCatalog *
get_catalog (const ThrRecord *record)
{
  return ((const ThrDatSource *) record->type->source)->catalog;
}

static gboolean
read_record (const ThrSource *source, gpointer *cursor, guint stream, guint64 locator, ThrRecord *record)
{
  const ThrDatSource *self = (const ThrDatSource *) source;
  ThrDatEvent event;

  if (G_UNLIKELY (*cursor == NULL))
    *cursor = thr_dat_cursor_new (self->layout);

  if (!thr_dat_cursor_read (*cursor, stream, &self->streams[stream], locator, record->time, &event))
    return FALSE;

  /* In a file that was recorded over, something else is there now. */
  if (g_atomic_pointer_get (&self->types[thr_dat_event_get_kernel_id (&event, self->layout->big_endian)])
      != record->type)
    return FALSE;

  record->data = event.data;
  record->size = event.size;
  return TRUE;
}

static void
free_cursor (gpointer cursor)
{
  thr_dat_cursor_free (cursor);
}

static void
append_info (const ThrRecord *record, GString *string)
{
  if (has_format (record))
    thr_dat_catalog_append_info (get_catalog (record), record, string);
  else
    thr_record_append_fields (record, string);
}

static gboolean
is_marker (const ThrRecord *record)
{
  return has_format (record) && thr_dat_catalog_is_marker (get_catalog (record), record);
}

static const char *
find_symbol (const ThrSource *source, guint64 address)
{
  return thr_dat_catalog_find_symbol (((const ThrDatSource *) source)->catalog, address);
}

static void
foreach_frame (const ThrRecord *record, ThrFrameFunc func, gpointer data)
{
  if (has_format (record))
    thr_dat_catalog_foreach_frame (get_catalog (record), record, func, data);
}

static void
finalize (ThrSource *source)
{
  ThrDatSource *self = (ThrDatSource *) source;

  for (guint i = 0; i < self->layout->n_cpus; i++)
    g_array_unref (self->streams[i].chunks);
  thr_dat_catalog_free (self->catalog);
  thr_dat_clock_clear (&self->clock);
  thr_dat_layout_free (self->layout);
  g_free (self->streams);
  g_free (self->types);
}

static const ThrSourceClass dat_source_class = {
  .read = read_record,
  .append_info = append_info,
  .finalize = finalize,
  .free_cursor = free_cursor,
  .append_flags = thr_dat_append_flags,
  .get_context = thr_dat_get_context,
  .is_marker = is_marker,
  .find_symbol = find_symbol,
  .foreach_frame = foreach_frame,
  .get_dat_origin = get_origin,
};

ThrDatSource *
thr_dat_source_new (ThrDatLayout *layout)
{
  ThrDatSource *self = thr_source_new (&dat_source_class, sizeof (ThrDatSource), "trace.dat");
  guint n_streams = 0;

  self->layout = layout;
  self->catalog = thr_dat_catalog_new (layout->big_endian, layout->page_format.long_size);
  self->types = g_new0 (const ThrEventType *, THR_DAT_N_KERNEL_IDS);
  self->streams = g_new (ThrDatStream, layout->n_cpus);

  for (guint i = 0; i < layout->buffers->len; i++)
    {
      const ThrDatBuffer *buffer = g_ptr_array_index (layout->buffers, i);

      for (guint j = 0; j < buffer->cpus->len; j++)
        self->streams[n_streams++] = (ThrDatStream){ buffer, &g_array_index (buffer->cpus, ThrDatCpu, j),
                                                     g_array_new (FALSE, FALSE, sizeof (ThrDatChunkPlace)) };
    }
  return self;
}

const ThrDatSource *
thr_dat_source_from_source (const ThrSource *source)
{
  return source->class == &dat_source_class ? (const ThrDatSource *) source : NULL;
}
