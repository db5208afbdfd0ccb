/* The only calls into libtraceevent. */

#include "core/import/dat/format/library.h"

#include "core/base/reader.h"

#include <event-parse.h>

#define SOCKET_ADDRESS_SIZE 28

/* The library's parser keeps its state in statics, and printing writes to caches. */
G_LOCK_DEFINE_STATIC (library);

typedef struct
{
  const char *extension;
  guint8 size;
} Extension;

static const Extension extensions[] = {
  { "i4", 4 },
  { "I4b", 4 },
  { "I4h", 4 },
  { "I4l", 4 },
  { "I4n", 4 },
  { "i6", 16 },
  { "I6", 16 },
  { "IS", SOCKET_ADDRESS_SIZE },
  { "ISc", SOCKET_ADDRESS_SIZE },
  { "ISp", SOCKET_ADDRESS_SIZE },
  { "ISpc", SOCKET_ADDRESS_SIZE },
  { "MF", 6 },
  { "MR", 6 },
  { "mR", 6 },
  { "U", 16 },
  { "Ub", 16 },
  { "UB", 16 },
  { "Ul", 16 },
  { "UL", 16 },
};

typedef struct
{
  guint64 common_type;
  guint16 value[SOCKET_ADDRESS_SIZE / 2];
} Payload;

struct _ThrLibraryFormat
{
  struct tep_handle *handle;
  gsize size;
  gboolean big_endian;
};

static struct tep_handle *
create_handle (const Extension *extension, gboolean big_endian)
{
  g_autofree char *format =
      g_strdup_printf ("name: value\nID: 0\nformat:\n"
                       "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n\n"
                       "\tfield:u8 value[%u];\toffset:%zu;\tsize:%u;\tsigned:0;\n\n"
                       "print fmt: \"%%p%s\", REC->value\n",
                       extension->size, offsetof (Payload, value), extension->size, extension->extension);
  struct tep_handle *handle = tep_alloc ();

  if (handle == NULL)
    return NULL;

  tep_set_file_bigendian (handle, big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
  if (tep_parse_event (handle, format, strlen (format), "thresher") != 0)
    g_clear_pointer (&handle, tep_free);
  return handle;
}

const ThrLibraryFormat *
thr_library_format_get (const char *extension, gboolean big_endian)
{
  /* A file may ask for each many thousand times. */
  static ThrLibraryFormat formats[G_N_ELEMENTS (extensions)][2];

  for (gsize i = 0; i < G_N_ELEMENTS (extensions); i++)
    if (g_str_equal (extension, extensions[i].extension))
      {
        ThrLibraryFormat *format = &formats[i][big_endian != FALSE];
        gboolean is_usable;

        G_LOCK (library);
        if (format->handle == NULL)
          *format = (ThrLibraryFormat){ create_handle (&extensions[i], big_endian), extensions[i].size,
                                        big_endian };
        is_usable = format->handle != NULL;
        G_UNLOCK (library);
        return is_usable ? format : NULL;
      }
  return NULL;
}

gboolean
thr_library_format_append (const ThrLibraryFormat *self, ThrText bytes, GString *string)
{
  gboolean is_socket_address = self->size == SOCKET_ADDRESS_SIZE;
  Payload payload = { 0 };
  struct tep_record record = { .data = &payload, .size = sizeof payload };
  struct trace_seq text;

  /* A socket address is as long as its family needs. */
  if (bytes.length < (is_socket_address ? sizeof (guint16) : self->size))
    return FALSE;
  memcpy (payload.value, bytes.data, MIN (bytes.length, self->size));

  /* The library reads the family in this machine's byte order. */
  if (is_socket_address)
    payload.value[0] = thr_load_u16 (bytes.data, self->big_endian);

  trace_seq_init (&text);
  G_LOCK (library);
  tep_print_event (self->handle, &text, &record, "%s", TEP_PRINT_INFO);
  G_UNLOCK (library);

  thr_string_append (string, (ThrText){ text.buffer, text.len });
  trace_seq_destroy (&text);
  return TRUE;
}
