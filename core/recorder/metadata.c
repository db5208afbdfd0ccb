/* Makes the sections of a trace.dat from tracefs and /proc. */

#include "core/recorder/metadata.h"

#include "core/base/reader.h"
#include "core/export/dat/bytes.h"
#include "core/model/dat.h"

#include <glib/gi18n.h>
#include <sys/utsname.h>
#include <unistd.h>

#define IS_BIG_ENDIAN (G_BYTE_ORDER == G_BIG_ENDIAN)

struct _ThrMetadata
{
  const ThrCapture *capture;
  ThrChannel *channel;
  char *modules; /* as they were when the symbols were read */
  gboolean has_symbols;
};

static void
append_file (GString *section, gsize width, const ThrTracefs *buffer, const char *file)
{
  g_autofree char *contents = thr_tracefs_read (buffer, file);

  thr_bytes_append_sized (section, width, thr_text_from_string (contents), IS_BIG_ENDIAN);
}

/* Makes room for a count, for count_one() to raise. */
static gsize
begin_count (GString *section)
{
  thr_bytes_append_integer (section, sizeof (guint32), 0, IS_BIG_ENDIAN);
  return section->len - sizeof (guint32);
}

static void
count_one (GString *section, gsize position)
{
  thr_store_integer (section->str + position, sizeof (guint32),
                     thr_load_u32 (section->str + position, IS_BIG_ENDIAN) + 1, IS_BIG_ENDIAN);
}

static void
make_headers (ThrMetadata *self, GString *section)
{
  thr_bytes_append_string (section, "header_page");
  append_file (section, 8, self->capture->buffer, "events/header_page");
  thr_bytes_append_string (section, "header_event");
  append_file (section, 8, self->capture->buffer, "events/header_event");
}

static void
make_tracer_formats (ThrMetadata *self, GString *section)
{
  g_autofree char *path = thr_tracefs_get_path (self->capture->top_level, "events/ftrace");
  g_autoptr (GDir) directory = g_dir_open (path, 0, NULL);
  gsize count = begin_count (section);
  const char *name;

  while (directory != NULL && (name = g_dir_read_name (directory)) != NULL)
    {
      g_autofree char *file = g_strdup_printf ("events/ftrace/%s/format", name);

      if (thr_tracefs_has (self->capture->top_level, file))
        {
          append_file (section, 8, self->capture->top_level, file);
          count_one (section, count);
        }
    }
}

static void
make_event_formats (ThrMetadata *self, GString *section)
{
  const GPtrArray *events = self->capture->events;
  gsize system_count = begin_count (section), event_count = 0;

  for (guint i = 0; i < events->len; i++)
    {
      const char *name = g_ptr_array_index (events, i);
      g_autofree char *system = g_strndup (name, strcspn (name, ":"));
      g_autofree char *file = thr_tracefs_name_event_file (name, "format");

      if (i == 0 || strncmp (name, g_ptr_array_index (events, i - 1), strlen (system) + 1) != 0)
        {
          count_one (section, system_count);
          thr_bytes_append_string (section, system);
          event_count = begin_count (section);
        }
      append_file (section, 8, self->capture->top_level, file);
      count_one (section, event_count);
    }
}

/* Their names and addresses, without the counts of users, which change all the time. */
static char *
read_modules (void)
{
  g_autofree char *contents = NULL;
  GString *modules = g_string_new (NULL);

  g_file_get_contents ("/proc/modules", &contents, NULL, NULL);
  for (ThrText rest = thr_text_from_string (contents != NULL ? contents : ""); rest.length > 0;)
    {
      ThrText line = thr_text_split (&rest, '\n');
      const char *address = g_strstr_len (line.data, (gssize) line.length, " 0x");

      if (address != NULL)
        thr_string_append (modules, thr_text_skip (line, address - line.data));
      thr_string_append (modules, thr_text_split (&line, ' '));
    }
  return g_string_free (modules, FALSE);
}

/* A kernel that hides addresses gives every symbol as 0. */
static void
make_symbols (ThrMetadata *self, GString *section)
{
  g_autofree char *contents = NULL;
  gsize length = 0;

  g_file_get_contents ("/proc/kallsyms", &contents, &length, NULL);
  for (ThrText rest = { contents, length }; rest.length > 0 && !self->has_symbols;)
    {
      ThrText line = thr_text_split (&rest, '\n');

      self->has_symbols = g_ascii_isxdigit (line.data[strspn (line.data, "0")]);
    }
  thr_bytes_append_sized (section, 4, (ThrText){ contents, self->has_symbols ? length : 0 }, IS_BIG_ENDIAN);
}

static void
make_printk_formats (ThrMetadata *self, GString *section)
{
  append_file (section, 4, self->capture->top_level, "printk_formats");
}

static void
make_task_names (ThrMetadata *self, GString *section)
{
  append_file (section, 8, self->capture->top_level, "saved_cmdlines");
}

static gboolean
send_section (ThrMetadata *self, ThrDatId id, GError **error)
{
  static void (*const makers[THR_DAT_N_IDS]) (ThrMetadata *, GString *) = {
    [THR_DAT_ID_HEADERS] = make_headers,
    [THR_DAT_ID_FTRACE_FORMATS] = make_tracer_formats,
    [THR_DAT_ID_EVENT_FORMATS] = make_event_formats,
    [THR_DAT_ID_SYMBOLS] = make_symbols,
    [THR_DAT_ID_PRINTK_FORMATS] = make_printk_formats,
    [THR_DAT_ID_COMMAND_LINES] = make_task_names,
  };
  g_autoptr (GString) section = g_string_new (NULL);

  makers[id](self, section);
  return thr_channel_send_reply (
      self->channel, &(ThrReply){ THR_REPLY_SECTION, id, 0, thr_text_from_buffer (section) }, error);
}

/* It goes first, so that a recording that is cut short has it too. */
static gboolean
send_narrowing (ThrMetadata *self, GError **error)
{
  g_autofree char *line = NULL;

  if (self->capture->narrowing == 0)
    return TRUE;

  line = thr_narrowing_format_line (self->capture->narrowing);
  return thr_channel_send_option (self->channel, THR_DAT_ID_CPU_STATISTICS, line, error);
}

char *
thr_metadata_name_system (void)
{
  struct utsname names = { 0 };

  uname (&names);
  return g_strjoin (" ", names.sysname, names.nodename, names.release, names.machine, NULL);
}

static gboolean
send_machine (ThrMetadata *self, GError **error)
{
  const char traits[] = { IS_BIG_ENDIAN, sizeof (long) };
  g_autofree char *system = thr_metadata_name_system ();

  return thr_channel_send_reply (
             self->channel,
             &(ThrReply){
                 THR_REPLY_MACHINE, getpagesize (), self->capture->n_cpus, { traits, sizeof traits } },
             error)
         && thr_channel_send_option (self->channel, THR_DAT_ID_UNAME, system, error)
         && thr_channel_send_option (self->channel, THR_DAT_ID_VERSION, "Thresher " PACKAGE_VERSION, error);
}

ThrMetadata *
thr_metadata_send (const ThrCapture *capture, ThrChannel *channel, GPtrArray *warnings, GError **error)
{
  g_autoptr (ThrMetadata) self = g_new (ThrMetadata, 1);

  *self = (ThrMetadata){ capture, channel, read_modules () };
  if (!send_machine (self, error) || !send_narrowing (self, error))
    return NULL;

  for (guint id = THR_DAT_ID_HEADERS; id <= THR_DAT_ID_COMMAND_LINES; id++)
    if (!send_section (self, id, error))
      return NULL;

  if (!self->has_symbols)
    g_ptr_array_add (
        warnings, g_strdup (_ ("The kernel hides its symbols from this user (see kernel.kptr_restrict), so "
                               "functions are saved as addresses")));
  return g_steal_pointer (&self);
}

void
thr_metadata_free (ThrMetadata *self)
{
  g_free (self->modules);
  g_free (self);
}

gboolean
thr_metadata_update (ThrMetadata *self, GError **error)
{
  g_autofree char *modules = read_modules ();

  return send_section (self, THR_DAT_ID_COMMAND_LINES, error)
         && send_section (self, THR_DAT_ID_PRINTK_FORMATS, error)
         && (g_str_equal (modules, self->modules) || send_section (self, THR_DAT_ID_SYMBOLS, error));
}
