/* The format is in the kernel's tools/perf/Documentation/perf.data-file-format.txt. */

#include "core/import/perf-data/header.h"

#include "core/base/error.h"
#include "core/import/dat/format/sections.h"
#include "core/import/lines/lexer.h"

#include <glib/gi18n.h>

#define MAGIC "PERFILE2"
#define SWAPPED_MAGIC "2ELIFREP"

#define PIPE_HEADER_SIZE 16
#define FILE_HEADER_SIZE 104
#define PLACE_SIZE 16 /* an offset and a size */
#define N_FEATURES 256

#define MAX_ATTRS 65535
#define MAX_SECTION_SIZE (256u << 20)

/* Tables that are made of a section take up to so many times its size. */
#define SECTION_COST 8

enum
{
  TRACING_DATA = 1,
  BUILD_IDS,
  HOST,
  RELEASE,
  ARCHITECTURE = 6,
  EVENT_NAMES = 12,
  FOLDER = 24,
};

gboolean
thr_perf_data_header_probe (ThrText head)
{
  return thr_text_has_prefix (head, THR_TEXT (MAGIC)) || thr_text_has_prefix (head, THR_TEXT (SWAPPED_MAGIC));
}

/* NULL if the file does not have it. */
static GBytes *
read_section (const ThrPerfDataHeader *self, guint64 offset, guint64 size)
{
  const ThrInput *input = self->source->inputs[0];
  guint8 *bytes;

  if (size > MIN (MAX_SECTION_SIZE, thr_input_get_size (input)) || offset > thr_input_get_size (input) - size
      || !thr_builder_claim_memory (self->builder, SECTION_COST * size))
    return NULL;
  bytes = g_malloc (size + 1);
  return g_bytes_new_take (bytes, thr_input_read (input, offset, bytes, size));
}

static GBytes *
read_placed_section (const ThrPerfDataHeader *self, ThrReader *place)
{
  guint64 offset, size;

  return thr_reader_unsigned (place, 8, &offset) && thr_reader_unsigned (place, 8, &size)
             ? read_section (self, offset, size)
             : NULL;
}

static ThrReader
make_reader (const ThrPerfDataHeader *self, GBytes *bytes)
{
  return thr_reader_make (bytes != NULL ? g_bytes_get_data (bytes, NULL) : NULL,
                          bytes != NULL ? g_bytes_get_size (bytes) : 0, self->source->big_endian);
}

static ThrText
take_string (ThrReader *reader)
{
  ThrReader string = { NULL };

  thr_reader_take (reader, thr_perf_take (reader, 4), &string);
  return thr_text_cut (thr_perf_get_text (string), THR_MAX_NAME_LENGTH);
}

static void
set_fact (char **fact, ThrText text)
{
  g_free (*fact);
  *fact = text.length > 0 ? thr_text_to_printable (text) : NULL;
}

static gboolean
skip_named_text (ThrReader *reader, ThrText *text)
{
  const char *name;

  return thr_reader_string (reader, &name) && thr_dat_take_text (reader, 8, text);
}

/* It is the start of a trace.dat of version 6. */
static gboolean
read_tracing_data (ThrPerfDataHeader *self, ThrReader reader)
{
  const char *magic_and_version;
  ThrText page_format, event_format, symbols, printk_formats;
  guint n_formats = 0;
  ThrDatCatalog *catalog;

  if (self->source->catalog != NULL || !thr_reader_string (&reader, &magic_and_version))
    return FALSE;
  reader.big_endian = thr_perf_take (&reader, 1) != 0;

  /* The size of a long here is perf's. The kernel's is that of a page's count of bytes. */
  if (!thr_reader_take (&reader, 1 + 4, NULL) || !skip_named_text (&reader, &page_format)
      || !skip_named_text (&reader, &event_format))
    return FALSE;
  thr_lex_past (&page_format, THR_TEXT ("commit;"), NULL);
  thr_lex_past (&page_format, THR_TEXT ("size:"), NULL);
  catalog = self->source->catalog =
      thr_dat_catalog_new (reader.big_endian, thr_lex_peek (page_format, 0) == '4' ? 4 : 8);

  if (!thr_dat_read_system (catalog, &reader, "ftrace", &n_formats)
      || !thr_dat_read_systems (catalog, &reader, &n_formats) || !thr_dat_take_text (&reader, 4, &symbols)
      || !thr_dat_take_text (&reader, 4, &printk_formats))
    return FALSE;
  thr_dat_catalog_set_printk_formats (catalog, printk_formats);
  return TRUE;
}

static void
read_build_id (ThrPerfDataHeader *self, ThrPerfDataRecord record)
{
  enum
  {
    HAS_SIZE = 1 << 15,
    ROOM = 20,
    MIN_SIZE = 8
  };
  guint mode = record.misc & PERF_RECORD_MISC_CPUMODE_MASK;
  g_autofree char *build_id = NULL;
  gsize size = ROOM;
  ThrReader id;

  if (!thr_reader_take (&record.body, 4, NULL) || !thr_reader_take (&record.body, ROOM + 4, &id)
      || mode >= PERF_RECORD_MISC_GUEST_KERNEL)
    return;

  /* Old versions pad a short one with zeros. */
  while (size > MIN_SIZE && thr_load_u32 (id.data + size - 4, FALSE) == 0)
    size -= 4;
  build_id = thr_perf_format_build_id (id.data, record.misc & HAS_SIZE ? id.data[ROOM] : size);
  thr_perf_symbols_add_build_id (self->source->symbols, thr_perf_get_text (record.body),
                                 mode == PERF_RECORD_MISC_KERNEL, build_id);
}

static gboolean
read_build_ids (ThrPerfDataHeader *self, ThrReader reader)
{
  ThrText rest = { (const char *) reader.data, reader.size };

  for (ThrPerfDataRecord record; thr_perf_data_record_parse (&record, rest, reader.big_endian);
       rest = thr_text_skip (rest, record.size))
    read_build_id (self, record);
  return rest.length == 0;
}

/* They are in the order of the attributes, which they repeat. */
static gboolean
read_event_names (ThrPerfDataHeader *self, ThrReader reader)
{
  const GPtrArray *attrs = self->source->attrs.all;
  guint64 count = thr_perf_take (&reader, 4), attr_size = thr_perf_take (&reader, 4), n_ids;

  for (guint i = 0; i < MIN (count, attrs->len); i++)
    {
      if (!thr_reader_take (&reader, attr_size, NULL) || !thr_reader_unsigned (&reader, 4, &n_ids))
        return FALSE;
      set_fact (&((ThrPerfAttr *) attrs->pdata[i])->name, take_string (&reader));
      thr_reader_take (&reader, 8 * n_ids, NULL);
    }
  return TRUE;
}

static gboolean
is_wanted (guint64 feature)
{
  return (feature >= TRACING_DATA && feature <= RELEASE) || feature == ARCHITECTURE || feature == EVENT_NAMES;
}

/* Returns FALSE if it is damaged. */
static gboolean
read_feature (ThrPerfDataHeader *self, guint64 feature, ThrReader reader)
{
  switch (feature)
    {
    case TRACING_DATA:
      return read_tracing_data (self, reader);
    case BUILD_IDS:
      return read_build_ids (self, reader);
    case EVENT_NAMES:
      return read_event_names (self, reader);
    case HOST:
      set_fact (&self->host, take_string (&reader));
      return TRUE;
    case RELEASE:
      set_fact (&self->source->parent.kernel_release, take_string (&reader));
      return TRUE;
    case ARCHITECTURE:
      set_fact (&self->source->parent.architecture, take_string (&reader));
      return TRUE;
    default:
      return TRUE;
    }
}

static void
warn_of_damage (ThrPerfDataHeader *self)
{
  if (!self->has_warned)
    thr_builder_warn (self->builder,
                      _ ("Its description of the recording is damaged or missing, so events and "
                         "functions may lack their names and fields"));
  self->has_warned = TRUE;
}

/* The bits are in the recorder's longs. Every recording has a host, which tells the size of those. */
static gboolean
has_feature (ThrReader bits, guint feature)
{
  gsize size = thr_load_u64 (bits.data, bits.big_endian) >> HOST & 1 ? 8 : 4;

  return (thr_load_integer (bits.data + feature / (8 * size) * size, size, FALSE, bits.big_endian)
              >> feature % (8 * size)
          & 1)
         != 0;
}

static void
read_features (ThrPerfDataHeader *self, ThrReader bits)
{
  for (guint64 feature = 0, offset = self->end; feature <= EVENT_NAMES; feature++)
    if (has_feature (bits, feature))
      {
        g_autoptr (GBytes) place = read_section (self, offset, PLACE_SIZE);
        ThrReader reader = make_reader (self, place);
        g_autoptr (GBytes) section = is_wanted (feature) ? read_placed_section (self, &reader) : NULL;

        if (is_wanted (feature)
            && (section == NULL || !read_feature (self, feature, make_reader (self, section))))
          warn_of_damage (self);
        offset += PLACE_SIZE;
      }
}

static gboolean
add_attr (ThrPerfDataHeader *self, ThrReader attr, ThrReader ids, GError **error)
{
  if (self->source->attrs.all->len == MAX_ATTRS)
    return thr_fail (error, THR_ERROR_LIMIT, _ ("It describes more than %u events"), MAX_ATTRS);
  thr_perf_attrs_add (&self->source->attrs, attr, ids);
  return TRUE;
}

/* Each is followed by the place of its ids. No two share those. */
static gboolean
read_attrs (ThrPerfDataHeader *self, ThrReader *header, GError **error)
{
  guint64 size = thr_perf_take (header, 8), id_room = thr_input_get_size (self->source->inputs[0]);
  g_autoptr (GBytes) section = read_placed_section (self, header);
  ThrReader all = make_reader (self, section), attr;

  while (size > PLACE_SIZE && thr_reader_take (&all, size - PLACE_SIZE, &attr))
    {
      g_autoptr (GBytes) ids = read_placed_section (self, &all);

      if (ids == NULL || g_bytes_get_size (ids) > id_room)
        break;
      id_room -= g_bytes_get_size (ids);
      if (!add_attr (self, attr, make_reader (self, ids), error))
        return FALSE;
    }
  return self->source->attrs.all->len > 0
         || thr_fail (error, THR_ERROR_DAMAGED,
                      _ ("Its header is cut short or damaged, and describes no events"));
}

gboolean
thr_perf_data_header_read (ThrPerfDataHeader *self, GError **error)
{
  guint64 file_size = thr_input_get_size (self->source->inputs[0]), size;
  guint8 bytes[FILE_HEADER_SIZE] = { 0 };
  ThrReader header, features = { NULL };

  thr_input_read (self->source->inputs[0], 0, bytes, sizeof bytes);
  self->source->big_endian = bytes[0] == SWAPPED_MAGIC[0];
  header = thr_reader_make (bytes, sizeof bytes, self->source->big_endian);
  header.position = strlen (MAGIC);
  self->start = PIPE_HEADER_SIZE;
  self->end = file_size;
  if (thr_perf_take (&header, 8) == PIPE_HEADER_SIZE)
    return TRUE;
  if (!read_attrs (self, &header, error))
    return FALSE;

  self->start = thr_perf_take (&header, 8);
  self->start = MIN (self->start, file_size);
  size = thr_perf_take (&header, 8);
  thr_reader_take (&header, PLACE_SIZE, NULL);
  thr_reader_take (&header, N_FEATURES / 8, &features);
  if (has_feature (features, FOLDER))
    return thr_fail (
        error, THR_ERROR_UNSUPPORTED,
        _ ("It is part of a folder, as “perf record --threads” writes. Record without that option, "
           "or open what “perf script” prints"));

  /* perf writes the size and the features last, unless it is killed. */
  self->is_cut = size == 0 || size > file_size - self->start;
  self->end = self->is_cut ? file_size : self->start + size;
  if (self->is_cut)
    warn_of_damage (self);
  else
    read_features (self, features);
  return TRUE;
}

static void
read_event_update (ThrPerfDataHeader *self, ThrReader body)
{
  const guint64 of_name = 2;
  guint64 kind = thr_perf_take (&body, 8);
  ThrPerfAttr *attr = thr_perf_attrs_find (&self->source->attrs, thr_perf_take (&body, 8));

  if (kind == of_name && attr != NULL)
    set_fact (&attr->name, thr_text_cut (thr_perf_get_text (body), THR_MAX_NAME_LENGTH));
}

gboolean
thr_perf_data_header_read_record (ThrPerfDataHeader *self,
                                  const ThrPerfDataRecord *record,
                                  guint64 offset,
                                  GError **error)
{
  ThrReader body = record->body, ahead = body, part = { NULL };
  g_autoptr (GBytes) section = NULL;
  guint64 feature;

  if (record->kind == THR_PERF_RECORD_ATTR || record->kind == THR_PERF_RECORD_BUILD_ID)
    thr_builder_claim_memory (self->builder, (guint64) SECTION_COST * record->size);

  switch (record->kind)
    {
    case THR_PERF_RECORD_ATTR:
      thr_reader_take (&ahead, offsetof (struct perf_event_attr, size), NULL);
      thr_reader_take (&body, thr_perf_take (&ahead, 4), &part);
      return add_attr (self, part, body, error);
    case THR_PERF_RECORD_TRACING_DATA:
      section = read_section (self, offset + record->size, record->length - record->size);
      if (!read_tracing_data (self, make_reader (self, section)))
        warn_of_damage (self);
      return TRUE;
    case THR_PERF_RECORD_FEATURE:
      feature = thr_perf_take (&body, 8);
      thr_reader_take (&body, thr_reader_remaining (&body), &part);
      if (feature != TRACING_DATA && !read_feature (self, feature, part))
        warn_of_damage (self);
      return TRUE;
    case THR_PERF_RECORD_BUILD_ID:
      read_build_id (self, *record);
      return TRUE;
    case THR_PERF_RECORD_EVENT_UPDATE:
      read_event_update (self, body);
      return TRUE;
    default:
      return TRUE;
    }
}
