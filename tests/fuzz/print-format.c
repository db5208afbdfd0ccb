/* Fuzzes what a trace.dat says about its kernel, inside a file that is otherwise sound.
 *
 * An input is a format, symbols, trace_printk formats and a record, with form feeds
 * between them. The file has that record in several lengths. */

#include "core/import/dat/format/description.h"
#include "core/import/formats.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/targets.h"

#define DAT_PAGE_SIZE 4096
#define MAX_RECORD_SIZE 1024
#define MIN_RECORD_SIZE 8

#define PAGE_FORMAT                                                                                          \
  "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"                                                 \
  "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"                                                \
  "\tfield: char data;\toffset:16;\tsize:4080;\tsigned:1;\n"

static void
put_number (GString *file, gsize size, guint64 number)
{
  for (gsize i = 0; i < size; i++)
    g_string_append_c (file, (char) (number >> 8 * i));
}

static void
put_string (GString *file, const char *string)
{
  g_string_append_len (file, string, strlen (string) + 1);
}

static void
put_text (GString *file, gsize width, ThrText text)
{
  put_number (file, width, text.length);
  thr_string_append (file, text);
}

/* The tracers' own formats, which have the lowest ids, are kept apart from the systems'. */
static void
put_format (GString *file, ThrText format, guint id)
{
  if (id < 32)
    {
      put_number (file, 4, 1);
      put_text (file, 8, format);
      put_number (file, 4, 0);
      return;
    }

  put_number (file, 4, 0);
  put_number (file, 4, 1);
  put_string (file, "sched");
  put_number (file, 4, 1);
  put_text (file, 8, format);
}

static void
put_page (GString *file, ThrText record, guint id)
{
  g_autoptr (GString) entries = g_string_new (NULL);

  for (gsize size = MIN (record.length, MAX_RECORD_SIZE) / 4 * 4; size >= MIN_RECORD_SIZE;
       size = size / 8 * 4)
    {
      put_number (entries, 4, 1000 << 5);
      put_number (entries, 4, size + 4);
      put_number (entries, 2, id);
      thr_string_append (entries, (ThrText){ record.data + 2, size - 2 });
    }

  put_number (file, 8, THR_NS_PER_SECOND);
  put_text (file, 8, thr_text_from_buffer (entries));
}

static void
pad_to_page (GString *file)
{
  gsize count = -file->len % DAT_PAGE_SIZE;

  memset (thr_string_extend (file, count), 0, count);
}

gboolean
thr_fuzz_print_format (GBytes *input)
{
  ThrText rest = { g_bytes_get_data (input, NULL), g_bytes_get_size (input) };
  ThrText format = thr_text_split (&rest, '\f');
  g_autoptr (GBytes) bytes = NULL;
  ThrDescription description;
  GString *file;

  if (!thr_description_split (format, &description))
    return FALSE;

  file = g_string_new ("\027\010Dtracing");
  put_string (file, "6");
  put_number (file, 1, FALSE);
  put_number (file, 1, 8);
  put_number (file, 4, DAT_PAGE_SIZE);
  put_string (file, "header_page");
  put_text (file, 8, THR_TEXT (PAGE_FORMAT));
  put_string (file, "header_event");
  put_text (file, 8, THR_TEXT (""));

  put_format (file, format, description.id);
  put_text (file, 4, thr_text_split (&rest, '\f'));
  put_text (file, 4, thr_text_split (&rest, '\f'));
  put_text (file, 8, THR_TEXT ("1 init\n"));

  put_number (file, 4, 1);
  put_string (file, "flyrecord");
  put_number (file, 8, (file->len + 16 + DAT_PAGE_SIZE - 1) / DAT_PAGE_SIZE * DAT_PAGE_SIZE);
  put_number (file, 8, DAT_PAGE_SIZE);
  pad_to_page (file);
  put_page (file, rest, description.id);
  pad_to_page (file);

  bytes = g_string_free_to_bytes (file);
  return thr_exercise_file (&thr_dat_importer, bytes);
}
