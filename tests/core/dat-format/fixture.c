/* Builds formats and records for the tests of the catalog. */

#include "tests/core/dat-format/fixture.h"

#include "core/import/dat/dat-source.h"
#include "core/import/dat/format/description.h"
#include "core/session/loader.h"

#define HEADER_SIZE 8
#define DYNAMIC_SIZE 32

Fixture *
fixture_new (gboolean big_endian, guint long_size)
{
  Fixture *self = g_new0 (Fixture, 1);

  self->catalog = thr_dat_catalog_new (big_endian, long_size);
  self->big_endian = big_endian;
  self->text = g_string_new (NULL);
  return self;
}

void
fixture_free (Fixture *self)
{
  g_clear_pointer (&self->type, thr_event_type_free);
  thr_dat_catalog_free (self->catalog);
  g_string_free (self->text, TRUE);
  g_free (self);
}

void
fixture_set_symbols (Fixture *self, const char *symbols)
{
  thr_dat_catalog_set_symbols (self->catalog, thr_text_from_string (symbols));
}

gboolean
fixture_load (Fixture *self, const char *system, ThrText description)
{
  ThrDescription parts;

  if (!thr_dat_catalog_add_format (self->catalog, system, description))
    return FALSE;

  g_assert_true (thr_description_split (description, &parts));
  g_clear_pointer (&self->type, thr_event_type_free);
  self->type = thr_dat_catalog_create_type (self->catalog, parts.id);
  self->type->source = &self->source;

  memset (self->data, 0, sizeof self->data);
  self->size = HEADER_SIZE;
  fixture_put (self, 0, 2, parts.id);
  return TRUE;
}

void
fixture_define (Fixture *self, const char *name, const char *fields, const char *print_format)
{
  g_auto (GStrv) names = g_strsplit (name, "/", 2);
  g_auto (GStrv) declarations = g_strsplit (fields, ";", -1);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text,
                   "name: %s\nID: %u\nformat:\n"
                   "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n\n",
                   names[1], ++self->next_id);
  for (gsize i = 0; declarations[i] != NULL; i++)
    {
      g_auto (GStrv) parts = g_strsplit (declarations[i], ",", 4);

      g_string_append_printf (text, "\tfield:%s;\toffset:%s;\tsize:%s;\tsigned:%s;\n", parts[0], parts[1],
                              parts[2], parts[3]);
    }
  g_string_append_printf (text, "\nprint fmt: %s\n", print_format);
  g_assert_true (fixture_load (self, names[0], thr_text_from_buffer (text)));
}

void
fixture_put_bytes (Fixture *self, gsize offset, const void *bytes, gsize size)
{
  if (offset + size > sizeof self->data)
    return;

  memcpy (self->data + offset, bytes, size);
  self->size = MAX (self->size, offset + size);
}

void
fixture_put (Fixture *self, gsize offset, gsize size, guint64 value)
{
  guint8 bytes[sizeof value];

  for (gsize i = 0; i < size; i++)
    bytes[self->big_endian ? size - 1 - i : i] = value >> 8 * i;
  fixture_put_bytes (self, offset, bytes, size);
}

/* Small numbers are the likeliest, so that the names of values and flags turn up. */
static guint64
pick_number (GRand *random, guint n_bits)
{
  guint64 bits = (guint64) g_rand_int (random) << 32 | g_rand_int (random);
  guint n_kept = g_rand_boolean (random) ? n_bits : (guint) g_rand_int_range (random, 1, 6);

  return bits >> (64 - MIN (n_kept, n_bits));
}

static void
fill_array (Fixture *self, GRand *random, guint n_bits, const ThrField *field, gsize offset, gsize size)
{
  gsize length = g_rand_int_range (random, 0, size);

  for (gsize i = 0; i + field->element_size <= size; i += field->element_size)
    if (field->kind == THR_FIELD_ARRAY)
      fixture_put (self, offset + i, field->element_size, pick_number (random, n_bits));
    else
      fixture_put (self, offset + i, field->element_size,
                   i < length ? g_rand_int_range (random, ' ', '~') : 0);
}

void
fixture_fill (Fixture *self, GRand *random, guint n_bits)
{
  const GPtrArray *fields = self->type->fields;
  gsize end = HEADER_SIZE;

  for (guint i = 0; i < fields->len; i++)
    {
      const ThrField *field = g_ptr_array_index (fields, i);

      end = MAX (end, field->offset + field->size);
    }

  for (guint i = 0; i < fields->len; i++)
    {
      const ThrField *field = g_ptr_array_index (fields, i);

      if (field->storage == THR_STORAGE_DATA_LOC || field->storage == THR_STORAGE_REL_LOC)
        {
          gsize origin = field->storage == THR_STORAGE_REL_LOC ? field->offset + 4 : 0;

          fixture_put (self, field->offset, 4, DYNAMIC_SIZE << 16 | (end - origin));
          fill_array (self, random, n_bits, field, end, DYNAMIC_SIZE);
          end += DYNAMIC_SIZE;
        }
      else if (field->kind == THR_FIELD_STRING || field->kind == THR_FIELD_ARRAY)
        fill_array (self, random, n_bits, field, field->offset,
                    field->size > 0 ? MIN (field->size, sizeof self->data) : DYNAMIC_SIZE);
      else
        fixture_put (self, field->offset, field->size, pick_number (random, n_bits));
    }
}

ThrRecord
fixture_get_record (Fixture *self)
{
  return (ThrRecord){ .type = self->type, .data = self->data, .size = self->size };
}

const char *
fixture_print (Fixture *self)
{
  ThrRecord record = fixture_get_record (self);

  /* An exact copy, so that a sanitizer sees any read past the end. */
  g_autofree guint8 *data = g_memdup2 (self->data, MAX (self->size, 1));

  record.data = data;
  g_string_truncate (self->text, 0);
  thr_dat_catalog_append_info (self->catalog, &record, self->text);
  return self->text->str;
}

GPtrArray *
fixture_read_descriptions (const char *path, guint *long_size)
{
  g_autoptr (ThrTrace) trace = thr_load_file (path, NULL, NULL);
  GPtrArray *descriptions = g_ptr_array_new_with_free_func (g_free);
  const ThrDatSource *source;

  g_assert_nonnull (trace);
  source = thr_dat_source_from_source (g_ptr_array_index (trace->sources, 0));
  *long_size = source->layout->page_format.long_size;

  for (guint id = 0; id <= G_MAXUINT16; id++)
    {
      ThrText text = thr_dat_catalog_get_format (source->catalog, id);

      if (text.length > 0)
        g_ptr_array_add (descriptions, g_strndup (text.data, text.length));
    }
  return descriptions;
}
