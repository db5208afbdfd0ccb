/* A trace.dat writer that shares no code with the reader. */

#include "tests/core/dat/test-dat.h"

#include <zlib.h>
#include <zstd.h>

#define PAGES_IN_CHUNK 3
#define MAX_DELTA ((1u << 27) - 1)

const ThrTestDatShape thr_test_dat_shapes[] = {
  { "v6", 6, THR_PACKING_NONE, FALSE, 8, 4096 },
  { "v6-big-32", 6, THR_PACKING_NONE, TRUE, 4, 4096 },
  { "v6-big-64k", 6, THR_PACKING_NONE, TRUE, 8, 65536 },
  { "v7", 7, THR_PACKING_NONE, FALSE, 8, 4096 },
  { "v7-32-8k", 7, THR_PACKING_NONE, FALSE, 4, 8192 },
  { "v7-zstd", 7, THR_PACKING_ZSTD, FALSE, 8, 4096 },
  { "v7-zstd-big-16k", 7, THR_PACKING_ZSTD, TRUE, 8, 16384 },
  { "v7-zlib-big-32", 7, THR_PACKING_ZLIB, TRUE, 4, 4096 },
};

const ThrTestDatShape thr_test_dat_v6 = { "v6", 6, THR_PACKING_NONE, FALSE, 8, 4096 };
const ThrTestDatShape thr_test_dat_v7_plain = { "v7", 7, THR_PACKING_NONE, FALSE, 8, 4096 };
const ThrTestDatShape thr_test_dat_v7_zstd = { "v7-zstd", 7, THR_PACKING_ZSTD, FALSE, 8, 4096 };

typedef struct
{
  const char *buffer;
  guint number;
  GString *pages;
  const char *clock;
  guint64 offset, size; /* once written */
} Cpu;

struct _ThrTestDat
{
  ThrTestDatShape shape;
  const char *clock;
  const char *texts[THR_DAT_N_IDS];
  GArray *cpus;
  GString *options;
  gsize option_start; /* of the last one's value */

  /* The page being filled. */
  GString *entries;
  gboolean has_page;
  guint64 page_time, time;
  gboolean follows_loss;
  guint32 n_lost;
};

void
thr_test_dat_add_for_shapes (const char *path, GTestDataFunc func)
{
  for (guint i = 0; i < G_N_ELEMENTS (thr_test_dat_shapes); i++)
    {
      g_autofree char *full_path = g_strconcat (path, "/", thr_test_dat_shapes[i].name, NULL);

      g_test_add_data_func (full_path, &thr_test_dat_shapes[i], func);
    }
}

ThrTestDat *
thr_test_dat_new (const ThrTestDatShape *shape)
{
  ThrTestDat *self = g_new0 (ThrTestDat, 1);

  self->shape = *shape;
  self->clock = "local";
  self->cpus = g_array_new (FALSE, FALSE, sizeof (Cpu));
  self->options = g_string_new (NULL);
  self->entries = g_string_new (NULL);
  return self;
}

void
thr_test_dat_free (ThrTestDat *self)
{
  for (guint i = 0; i < self->cpus->len; i++)
    g_string_free (g_array_index (self->cpus, Cpu, i).pages, TRUE);
  g_array_unref (self->cpus);
  g_string_free (self->options, TRUE);
  g_string_free (self->entries, TRUE);
  g_free (self);
}

/* Bytes */

static void
patch (const ThrTestDat *self, GString *out, gsize offset, gsize size, guint64 number)
{
  for (gsize i = 0; i < size; i++)
    out->str[offset + (self->shape.big_endian ? size - 1 - i : i)] = (char) (number >> 8 * i);
}

static void
put_zeros (GString *out, gsize count)
{
  memset (thr_string_extend (out, count), 0, count);
}

/* Returns where it is, for patch(). */
static gsize
put (const ThrTestDat *self, GString *out, gsize size, guint64 number)
{
  put_zeros (out, size);
  patch (self, out, out->len - size, size, number);
  return out->len - size;
}

static void
put_string (GString *out, const char *string)
{
  g_string_append_len (out, string, strlen (string) + 1);
}

static void
put_text (const ThrTestDat *self, GString *out, gsize width, const char *text)
{
  put (self, out, width, strlen (text));
  g_string_append (out, text);
}

static void
pad_to_page (const ThrTestDat *self, GString *out)
{
  put_zeros (out, -out->len % self->shape.page_size);
}

static void
put_compressed (const ThrTestDat *self, GString *out, const char *bytes, gsize size)
{
  uLongf packed_size = 2 * size + 128;
  g_autofree char *packed = g_malloc (packed_size);

  if (self->shape.compression == THR_PACKING_ZSTD)
    packed_size = ZSTD_compress (packed, packed_size, bytes, size, 1);
  else
    compress2 ((Bytef *) packed, &packed_size, (const Bytef *) bytes, size, 1);

  put (self, out, 4, packed_size);
  put (self, out, 4, size);
  g_string_append_len (out, packed, packed_size);
}

/* Pages */

static void
end_page (ThrTestDat *self)
{
  guint32 flags = (self->follows_loss ? 1u << 31 : 0) | (self->n_lost > 0 ? 1u << 30 : 0);
  GString *pages;

  if (!self->has_page)
    return;

  /* A 64-bit kernel sign-extends the flags. */
  pages = g_array_index (self->cpus, Cpu, self->cpus->len - 1).pages;
  put (self, pages, 8, self->page_time);
  put (self, pages, self->shape.long_size, (guint64) (gint32) (flags | self->entries->len));
  g_string_append_len (pages, self->entries->str, self->entries->len);
  put (self, pages, self->shape.long_size, self->n_lost);
  pad_to_page (self, pages);

  g_string_truncate (self->entries, 0);
  self->has_page = self->follows_loss = FALSE;
  self->n_lost = 0;
}

static void
put_entry_header (ThrTestDat *self, guint32 kind, guint32 delta)
{
  put (self, self->entries, 4, self->shape.big_endian ? kind << 27 | delta : delta << 5 | kind);
}

static void
put_time_entry (ThrTestDat *self, guint32 kind, guint64 time)
{
  put_entry_header (self, kind, time & MAX_DELTA);
  put (self, self->entries, 4, time >> 27);
}

static void
make_room (ThrTestDat *self, guint64 time, gsize size)
{
  /* The page's header, a time extend, the entry's header and a count of lost events. */
  const gsize overhead = 16 + 8 + 8 + 8;

  if (self->entries->len + size + overhead > self->shape.page_size)
    end_page (self);
  if (!self->has_page)
    self->page_time = self->time = time;
  self->has_page = TRUE;
}

static void
begin_entry (ThrTestDat *self, guint64 time, guint32 kind, gsize size)
{
  guint64 delta;

  make_room (self, time, size);
  delta = time - self->time;
  self->time = time;
  if (delta > MAX_DELTA)
    put_time_entry (self, 30, delta);
  put_entry_header (self, kind, delta > MAX_DELTA ? 0 : delta);
}

static void
put_event (ThrTestDat *self, guint64 time, guint16 kernel_id, guint32 value, gsize n_extra)
{
  gsize size = (8 + self->shape.long_size + n_extra + 3) / 4 * 4;
  gboolean is_long = size / 4 > 28;

  begin_entry (self, time, is_long ? 0 : size / 4, size);
  if (is_long)
    put (self, self->entries, 4, size + 4);
  put (self, self->entries, 2, kernel_id);
  put (self, self->entries, 2, 0);
  put (self, self->entries, 4, THR_TEST_DAT_PID);
  put (self, self->entries, self->shape.long_size, value);
  put_zeros (self->entries, size - 8 - self->shape.long_size);
}

void
thr_test_dat_begin_cpu (ThrTestDat *self, const char *buffer, guint cpu)
{
  end_page (self);
  g_array_append_vals (self->cpus, &(Cpu){ buffer, cpu, g_string_new (NULL), self->clock }, 1);
}

void
thr_test_dat_add_event (ThrTestDat *self, guint64 time, guint32 value, gsize n_extra)
{
  put_event (self, time, THR_TEST_DAT_SAMPLE_ID, value, n_extra);
}

void
thr_test_dat_add_event_with_id (ThrTestDat *self, guint64 time, guint16 kernel_id)
{
  put_event (self, time, kernel_id, 0, 0);
}

void
thr_test_dat_add_discarded (ThrTestDat *self, guint64 time)
{
  begin_entry (self, time, 29, 16);
  put (self, self->entries, 4, 16);
  put_zeros (self->entries, 12);
}

void
thr_test_dat_add_stamp (ThrTestDat *self, guint64 time)
{
  make_room (self, time, 0);
  put_time_entry (self, 31, time);
  self->time = time;
}

void
thr_test_dat_lose_events (ThrTestDat *self, guint32 count)
{
  end_page (self);
  self->follows_loss = TRUE;
  self->n_lost = count;
}

void
thr_test_dat_fill (ThrTestDat *self, const char *buffer, guint n_cpus, guint n_events)
{
  for (guint cpu = 0; cpu < n_cpus; cpu++)
    {
      guint64 time = THR_NS_PER_SECOND + cpu;

      thr_test_dat_begin_cpu (self, buffer, cpu);
      for (guint i = 0; i < n_events; i++)
        {
          if (i % 17 == 5)
            thr_test_dat_add_discarded (self, time += 70);
          if (i % 29 == 7)
            thr_test_dat_add_stamp (self, time += 900);
          time += i % 41 == 3 ? 3 * (guint64) MAX_DELTA : (i * 7919 + cpu) % 5000;
          thr_test_dat_add_event (self, time, i, i % 13 == 0 ? 90 + i % 40 : i % 9);
        }
    }
}

/* Options */

void
thr_test_dat_add_option (ThrTestDat *self, guint16 id)
{
  put (self, self->options, 2, id);
  self->option_start = put (self, self->options, 4, 0) + 4;
}

static void
update_option_size (ThrTestDat *self)
{
  patch (self, self->options, self->option_start - 4, 4, self->options->len - self->option_start);
}

void
thr_test_dat_append_number (ThrTestDat *self, gsize size, guint64 number)
{
  put (self, self->options, size, number);
  update_option_size (self);
}

void
thr_test_dat_append_string (ThrTestDat *self, const char *string)
{
  put_string (self->options, string);
  update_option_size (self);
}

void
thr_test_dat_add_statistics (ThrTestDat *self, const char *text)
{
  thr_test_dat_add_option (self, THR_DAT_ID_CPU_STATISTICS);
  thr_test_dat_append_string (self, text);
}

void
thr_test_dat_set_text (ThrTestDat *self, ThrDatId id, const char *text)
{
  self->texts[id] = text;
}

void
thr_test_dat_set_clock (ThrTestDat *self, const char *clock)
{
  self->clock = clock;
}

/* Returns where its value, an offset, is to be patched in. */
static gsize
put_offset_option (const ThrTestDat *self, GString *out, guint16 id, guint64 offset)
{
  put (self, out, 2, id);
  put (self, out, 4, 8);
  return put (self, out, 8, offset);
}

/* The file */

static void
put_metadata (const ThrTestDat *self, GString *out, ThrDatId id)
{
  guint long_size = self->shape.long_size;
  g_autofree char *text = NULL;

  if (id > THR_DAT_ID_COMMAND_LINES)
    g_string_append (out, self->texts[id]);
  else if (self->texts[id] != NULL)
    put_text (self, out, 4, self->texts[id]);
  else if (id == THR_DAT_ID_HEADERS)
    {
      text = g_strdup_printf ("\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
                              "\tfield: local_t commit;\toffset:8;\tsize:%u;\tsigned:1;\n"
                              "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
                              "\tfield: char data;\toffset:%u;\tsize:%u;\tsigned:1;\n",
                              long_size, 8 + long_size, self->shape.page_size - 8 - long_size);
      put_string (out, "header_page");
      put_text (self, out, 8, text);
      put_string (out, "header_event");
      put_text (self, out, 8, "# compressed entry header\n");
    }
  else if (id == THR_DAT_ID_EVENT_FORMATS)
    {
      text = g_strdup_printf ("name: sample\nID: %u\nformat:\n"
                              "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
                              "\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n"
                              "\tfield:unsigned char common_preempt_count;\toffset:3;\tsize:1;\tsigned:0;\n"
                              "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n"
                              "\tfield:unsigned long value;\toffset:8;\tsize:%u;\tsigned:0;\n\n"
                              "print fmt: \"value=%%lu\", REC->value\n",
                              THR_TEST_DAT_SAMPLE_ID, long_size);
      put (self, out, 4, 1);
      put_string (out, "test");
      put (self, out, 4, 1);
      put_text (self, out, 8, text);
    }
  else if (id == THR_DAT_ID_SYMBOLS)
    put_text (self, out, 4, "c0001000 T do_work\nc0002000 T rest\n");
  else if (id == THR_DAT_ID_COMMAND_LINES)
    put_text (self, out, 8, "7 other\n42 worker\n");
  else
    put (self, out, 4, 0);
}

/* The index after the last CPU of the buffer that the one at @first belongs to. */
static guint
find_buffer_end (const ThrTestDat *self, guint first)
{
  const Cpu *cpus = (gconstpointer) self->cpus->data;
  guint end = first;

  while (end < self->cpus->len && g_str_equal (cpus[end].buffer, cpus[first].buffer))
    end++;
  return end;
}

static void
put_pages (const ThrTestDat *self, GString *out, Cpu *cpu)
{
  gsize chunk_size = PAGES_IN_CHUNK * self->shape.page_size;
  gsize start;

  pad_to_page (self, out);
  cpu->offset = start = out->len;
  if (self->shape.compression == THR_PACKING_NONE)
    g_string_append_len (out, cpu->pages->str, cpu->pages->len);
  else
    {
      /* As trace-cmd does, leave the count out of the size. */
      start = put (self, out, 4, (cpu->pages->len + chunk_size - 1) / chunk_size) + 4;
      for (gsize done = 0; done < cpu->pages->len; done += chunk_size)
        put_compressed (self, out, cpu->pages->str + done, MIN (chunk_size, cpu->pages->len - done));
    }
  cpu->size = out->len - start;
}

static void
put_v6 (const ThrTestDat *self, GString *out, guint n_cpus, const char *clock)
{
  Cpu *cpus = (gpointer) self->cpus->data;
  g_autofree gsize *links = g_new (gsize, self->cpus->len);

  for (ThrDatId id = THR_DAT_ID_HEADERS; id <= THR_DAT_ID_COMMAND_LINES; id++)
    put_metadata (self, out, id);
  put (self, out, 4, n_cpus);
  put_string (out, "options  ");
  g_string_append_len (out, self->options->str, self->options->len);
  for (guint first = find_buffer_end (self, 0); first < self->cpus->len;
       first = find_buffer_end (self, first))
    {
      put (self, out, 2, THR_DAT_ID_BUFFER);
      put (self, out, 4, 8 + strlen (cpus[first].buffer) + 1);
      links[first] = put (self, out, 8, 0);
      put_string (out, cpus[first].buffer);
    }
  put (self, out, 2, 0);

  for (guint first = 0; first < self->cpus->len; first = find_buffer_end (self, first))
    {
      gsize table = out->len + sizeof "flyrecord";

      if (first > 0)
        patch (self, out, links[first], 8, out->len);
      put_string (out, "flyrecord");
      put_zeros (out, 16 * n_cpus);
      put_text (self, out, 8, clock);
      for (guint i = first, end = find_buffer_end (self, first); i < end; i++)
        {
          put_pages (self, out, &cpus[i]);
          patch (self, out, table + 16 * cpus[i].number, 8, cpus[i].offset);
          patch (self, out, table + 16 * cpus[i].number + 8, 8, cpus[i].size);
        }
    }
}

/* Returns where it is, for end_section(). */
static gsize
begin_section (const ThrTestDat *self, GString *out, ThrDatId id)
{
  gsize start = put (self, out, 2, id);

  put (self, out, 2, id != THR_DAT_ID_OPTIONS && self->shape.compression != THR_PACKING_NONE);
  put (self, out, 4, 1);
  put (self, out, 8, 0);
  return start;
}

static void
end_section (const ThrTestDat *self, GString *out, gsize start)
{
  patch (self, out, start + 8, 8, out->len - start - 16);
}

static gsize
put_section (const ThrTestDat *self, GString *out, ThrDatId id, const GString *contents)
{
  gsize start = begin_section (self, out, id);

  if (self->shape.compression != THR_PACKING_NONE)
    put_compressed (self, out, contents->str, contents->len);
  else
    g_string_append_len (out, contents->str, contents->len);
  end_section (self, out, start);
  return start;
}

/* Adds a section of @options to the chain at @link, and returns its own link. */
static gsize
put_options (const ThrTestDat *self, GString *out, gsize link, const GString *options)
{
  gsize start = begin_section (self, out, THR_DAT_ID_OPTIONS);

  patch (self, out, link, 8, start);
  g_string_append_len (out, options->str, options->len);
  link = put_offset_option (self, out, THR_DAT_ID_OPTIONS, 0);
  end_section (self, out, start);
  return link;
}

static gsize
put_v7_buffer (const ThrTestDat *self, GString *out, gsize link, Cpu *cpus, guint n_cpus)
{
  g_autoptr (GString) option = g_string_new (NULL);
  gsize start = begin_section (self, out, THR_DAT_ID_BUFFER);

  put_offset_option (self, option, THR_DAT_ID_BUFFER, start);
  put_string (option, cpus[0].buffer);
  put_string (option, cpus[0].clock);
  put (self, option, 4, self->shape.page_size);
  put (self, option, 4, n_cpus);
  for (guint i = 0; i < n_cpus; i++)
    {
      put_pages (self, out, &cpus[i]);
      put (self, option, 4, cpus[i].number);
      put (self, option, 8, cpus[i].offset);
      put (self, option, 8, cpus[i].size);
    }
  patch (self, option, 2, 4, option->len - 6);
  end_section (self, out, start);
  return put_options (self, out, link, option);
}

static void
put_v7 (const ThrTestDat *self, GString *out)
{
  static const char *const compressions[] = { "none", "zstd", "zlib" };
  g_autoptr (GString) options = g_string_new_len (self->options->str, self->options->len);
  g_autoptr (GString) strings = g_string_new_len ("\0section", sizeof "\0section");
  gsize link;

  put_string (out, compressions[self->shape.compression]);
  put_string (out, "");
  link = put (self, out, 8, 0);

  for (ThrDatId id = THR_DAT_ID_HEADERS; id < THR_DAT_N_IDS; id++)
    {
      g_autoptr (GString) contents = g_string_new (NULL);

      if (id > THR_DAT_ID_COMMAND_LINES && self->texts[id] == NULL)
        continue;
      put_metadata (self, contents, id);
      put_offset_option (self, options, id, put_section (self, out, id, contents));
    }
  link = put_options (self, out, link, options);

  for (guint first = 0; first < self->cpus->len; first = find_buffer_end (self, first))
    link = put_v7_buffer (self, out, link, &g_array_index (self->cpus, Cpu, first),
                          find_buffer_end (self, first) - first);
  put_section (self, out, THR_DAT_ID_STRINGS, strings);
}

GBytes *
thr_test_dat_finish (ThrTestDat *self)
{
  g_autofree char *clock = g_strdup_printf ("global [%s] mono", self->clock);
  GString *out = g_string_new ("\027\010Dtracing");
  guint n_cpus = 0;

  end_page (self);
  for (guint i = 0; i < self->cpus->len; i++)
    n_cpus = MAX (n_cpus, g_array_index (self->cpus, Cpu, i).number + 1);

  thr_test_dat_add_option (self, THR_DAT_ID_CLOCK);
  thr_test_dat_append_string (self, clock);
  thr_test_dat_add_option (self, THR_DAT_ID_CPU_COUNT);
  thr_test_dat_append_number (self, 4, n_cpus);

  /* The recorder is a 32-bit program, whatever the kernel. */
  put_string (out, self->shape.version == 6 ? "6" : "7");
  put (self, out, 1, self->shape.big_endian);
  put (self, out, 1, 4);
  put (self, out, 4, self->shape.page_size);

  if (self->shape.version == 6)
    put_v6 (self, out, n_cpus, clock);
  else
    put_v7 (self, out);
  return g_string_free_to_bytes (out);
}
