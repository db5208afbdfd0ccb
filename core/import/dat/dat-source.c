/* Answers questions about a trace.dat's events, most of them through its catalog. */

#include "core/import/dat/dat-source.h"

#include "core/import/dat/cursor.h"
#include "core/import/dat/format/flags.h"
#include "core/import/dat/origin.h"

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
  .get_dat_origin = thr_dat_get_origin,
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
        self->streams[n_streams++] = (ThrDatStream){ buffer, &g_array_index (buffer->cpus, ThrDatCpu, j) };
    }
  return self;
}

const ThrDatSource *
thr_dat_source_from_source (const ThrSource *source)
{
  return source->class == &dat_source_class ? (const ThrDatSource *) source : NULL;
}
