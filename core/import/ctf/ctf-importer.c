/* Imports a transcript. An entry's locator is the offset of its item. */

#include "core/import/ctf/ctf-importer.h"

#include "core/base/error.h"
#include "core/import/ctf/transcript.h"
#include "core/import/importer.h"
#include "core/import/lines/chunks.h"
#include "core/import/text/body.h"

#include <glib/gi18n.h>

/* LTTng's deepest are in SESSION/archives/CHUNK/ust/uid/1000/64-bit, and a relay adds the host. */
#define MAX_DEPTH 8
#define MAX_FOLDERS 10000

#define ITEMS_PER_CALL 8192

/* In bytes, for each of an item's. */
#define TYPE_COST 64

gboolean
thr_ctf_is_at (const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autoptr (ThrInput) input = NULL;
  char bytes[8];
  ThrText head = { bytes };

  if (g_str_equal (name, "metadata") && g_file_test (path, G_FILE_TEST_IS_REGULAR))
    input = thr_input_open (path, NULL, NULL);
  if (input == NULL)
    return !g_str_equal (path, "-") && g_file_test (path, G_FILE_TEST_IS_DIR);

  head.length = thr_input_read (input, 0, bytes, sizeof bytes);
  return thr_text_has_prefix (head, THR_TEXT ("\x57\x1d\xd1\x75"))
         || thr_text_has_prefix (head, THR_TEXT ("\x75\xd1\x1d\x57"))
         || thr_text_has_prefix (head, THR_TEXT ("/* CTF"));
}

typedef struct
{
  GPtrArray *command; /* the reader, and then the folder of each trace */
  GPtrArray *files;   /* of those traces */
  guint n_folders;
} Search;

/* A trace is a folder with a file of metadata. */
static gboolean
find_traces (Search *self, const char *folder, guint depth, GError **error)
{
  g_autofree char *metadata = g_build_filename (folder, "metadata", NULL);
  gboolean is_trace = g_file_test (metadata, G_FILE_TEST_IS_REGULAR);
  g_autoptr (GDir) entries = g_dir_open (folder, 0, error);

  if (entries == NULL)
    return FALSE;
  if (++self->n_folders > MAX_FOLDERS)
    return thr_fail (error, THR_ERROR_LIMIT, _ ("It has more than %u folders"), MAX_FOLDERS);
  if (is_trace)
    g_ptr_array_add (self->command, g_strdup (folder));

  for (const char *name; (name = g_dir_read_name (entries)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (is_trace && g_file_test (path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add (self->files, g_steal_pointer (&path));
      else if (!is_trace && depth < MAX_DEPTH && g_file_test (path, G_FILE_TEST_IS_DIR)
               && !g_file_test (path, G_FILE_TEST_IS_SYMLINK) && !find_traces (self, path, depth + 1, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
make_command (Search *search, const char *path, GError **error)
{
  const char *reader = g_getenv (THR_CTF_READER_VARIABLE);
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autofree char *parent = g_path_get_dirname (absolute);

  g_ptr_array_add (search->command, g_strdup (reader));
  if (!find_traces (search, g_file_test (absolute, G_FILE_TEST_IS_DIR) ? absolute : parent, 0, error))
    return FALSE;
  if (search->command->len == 1)
    return thr_fail (error, THR_ERROR_UNKNOWN_FORMAT,
                     _ ("It is a folder, and holds no events of a CTF trace"));
  if (reader == NULL || !g_file_test (reader, G_FILE_TEST_IS_EXECUTABLE))
    return thr_fail (error, THR_ERROR_UNSUPPORTED,
                     _ ("It is a CTF trace, and this Thresher was built without libbabeltrace2"));
  g_ptr_array_add (search->command, NULL);
  return TRUE;
}

ThrInput *
thr_ctf_open (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) command = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_free);

  if (!make_command (&(Search){ command, files }, path, error))
    return NULL;
  return thr_input_new_from_command (path, (const char *const *) command->pdata, files, cancellable, error);
}

static gboolean
read_item (ThrWindowCache *cache, guint64 offset, ThrCtfItem *item, ThrText *bytes)
{
  if (!thr_window_cache_read (cache, offset, sizeof *item, bytes))
    return FALSE;
  memcpy (item, bytes->data, sizeof *item);
  return thr_window_cache_read (cache, offset + sizeof *item, item->size, bytes);
}

static gboolean
read_record (const ThrSource *source, gpointer *cache, guint stream, guint64 locator, ThrRecord *record)
{
  ThrCtfItem item;
  ThrText payload;

  if (*cache == NULL)
    *cache = thr_window_cache_new (source->input);
  if (!read_item (*cache, locator, &item, &payload))
    return FALSE;

  record->data = (const guint8 *) payload.data;
  record->size = payload.length;
  return TRUE;
}

static void
free_cursor (gpointer cache)
{
  thr_window_cache_free (cache);
}

/* As a trace.dat has it. */
static void
append_info (const ThrRecord *record, GString *string)
{
  if (record->type->role != THR_ROLE_PRINT)
    {
      thr_record_append_fields (record, string);
      return;
    }
  g_string_append (string, "tracing_mark_write: ");
  thr_string_append (string, thr_record_get_string (record, record->type->keys[THR_KEY_DETAIL]));
}

typedef struct
{
  ThrBuilder *builder;
  ThrWindowCache *cache;
  guint64 offset;
  GPtrArray *types;
  ThrStreamWriter *streams[2][THR_MAX_CPUS + 1]; /* the kernel's and userspace's; the last has no CPU */
  gboolean has_events;
} Import;

static ThrField
make_field (char letter, const char *name, guint index)
{
  gboolean is_text = letter == THR_CTF_TEXT;

  return (ThrField){
    .name = name,
    .kind = is_text                 ? THR_FIELD_STRING
            : letter == THR_CTF_HEX ? THR_FIELD_ADDRESS
                                    : THR_FIELD_INTEGER,
    .storage = is_text ? THR_STORAGE_DATA_LOC : THR_STORAGE_FIXED,
    .offset = THR_CTF_SLOT_SIZE * index,
    .size = is_text ? sizeof (guint32) : THR_CTF_SLOT_SIZE,
    .is_signed = letter == THR_CTF_SIGNED,
    .big_endian = G_BYTE_ORDER == G_BIG_ENDIAN,
  };
}

static gboolean
add_type (Import *self, const ThrCtfItem *item, ThrText bytes, GError **error)
{
  ThrReader reader = thr_reader_make (bytes.data, bytes.length, FALSE);
  const char *system = "", *name = "", *field;
  ThrEventType *type;

  thr_reader_string (&reader, &system);
  thr_reader_string (&reader, &name);
  type = thr_event_type_new (system[0] != '\0' ? system : thr_text_find_system (thr_text_from_string (name)),
                             name);
  if (item->is_userspace)
    type->role = THR_ROLE_NONE;
  while (thr_reader_string (&reader, &field) && field[0] != '\0')
    {
      ThrField made = make_field (field[0], field + 1, type->fields->len);

      thr_event_type_add_field (type, &made);
    }

  thr_builder_claim_memory (self->builder, TYPE_COST * (guint64) bytes.length);
  g_ptr_array_add (self->types, type);
  return thr_builder_add_type (self->builder, type, error);
}

static gboolean
add_to_stream (Import *self, const ThrCtfItem *item, ThrText bytes, GError **error)
{
  ThrStreamWriter **stream = &self->streams[item->is_userspace != 0][MIN (item->cpu, THR_MAX_CPUS)];
  const char *buffer = item->is_userspace ? "userspace" : NULL;

  if (*stream == NULL)
    *stream = item->cpu < THR_MAX_CPUS ? thr_builder_add_stream (self->builder, buffer, item->cpu, error)
                                       : thr_builder_add_stream_without_cpu (self->builder, buffer, error);
  if (*stream == NULL)
    return FALSE;

  if (item->kind == THR_CTF_GAP || item->number >= self->types->len)
    {
      thr_stream_writer_add_gap (*stream, item->kind == THR_CTF_GAP ? item->number : 1);
      return TRUE;
    }
  thr_stream_writer_add (
      *stream,
      &(ThrRecord){ item->time, self->types->pdata[item->number], (const guint8 *) bytes.data, bytes.length },
      item->pid, self->offset);
  self->has_events = TRUE;
  return TRUE;
}

static gboolean
add_item (Import *self, const ThrCtfItem *item, ThrText bytes, GError **error)
{
  ThrSource *source = thr_builder_get_source (self->builder);
  gint32 other = MAX ((gint32) item->number, THR_PID_UNKNOWN);

  if (item->kind == THR_CTF_EVENT || item->kind == THR_CTF_GAP)
    return add_to_stream (self, item, bytes, error);
  if (item->kind == THR_CTF_TYPE)
    return add_type (self, item, bytes, error);

  if (item->kind == THR_CTF_THREAD && item->pid > 0)
    thr_builder_add_thread (self->builder, item->time, item->pid, other, bytes);
  else if (item->kind == THR_CTF_PROCESS && item->pid > 0)
    thr_builder_add_process (self->builder, item->time, item->pid, other, THR_TEXT (""), THR_TEXT (""));
  else if (item->kind == THR_CTF_RELEASE && source->kernel_release == NULL)
    source->kernel_release = thr_text_to_printable (bytes);
  return TRUE;
}

/* @cause is empty if all was read. */
static ThrProducerStatus
end (const Import *self, ThrText cause, GError **error)
{
  g_autofree char *printable = thr_text_to_printable (cause);

  if (cause.length > 0 && self->has_events)
    thr_builder_warn (self->builder, _ ("Only its start could be read as CTF: %s"), printable);
  else if (cause.length > 0)
    g_set_error (error, THR_ERROR, THR_ERROR_DAMAGED, _ ("It cannot be read as CTF: %s"), printable);
  else if (!self->has_events)
    g_set_error (error, THR_ERROR, THR_ERROR_UNKNOWN_FORMAT,
                 _ ("It is a folder, and holds no events of a CTF trace"));
  return self->has_events ? THR_PRODUCER_DONE : THR_PRODUCER_FAILED;
}

static ThrProducerStatus
produce (gpointer data, GError **error)
{
  Import *self = data;
  guint64 start = self->offset;
  ThrCtfItem item;
  ThrText bytes;

  for (guint i = 0; i < ITEMS_PER_CALL; i++, self->offset += sizeof item + item.size)
    {
      if (!read_item (self->cache, self->offset, &item, &bytes))
        return end (self, thr_text_from_string (_ ("libbabeltrace2 crashed on it")), error);
      if (item.kind == THR_CTF_END)
        return end (self, bytes, error);

      item.time = CLAMP (item.time, 0, THR_TIME_MAX);
      item.pid = MAX (item.pid, THR_PID_UNKNOWN);
      if (!add_item (self, &item, bytes, error))
        return THR_PRODUCER_FAILED;
    }
  thr_builder_advance (self->builder, self->offset - start);
  return THR_PRODUCER_MORE;
}

static void
import_free (gpointer data)
{
  Import *self = data;

  thr_window_cache_free (self->cache);
  g_ptr_array_unref (self->types);
  g_free (self);
}

static gboolean
import (ThrInput *input, ThrBuilder *builder, GCancellable *cancellable, GError **error)
{
  static const ThrSourceClass class = { read_record, append_info, .free_cursor = free_cursor };
  ThrSource *source = thr_source_new (&class, sizeof *source, "ctf");
  Import *self = g_new0 (Import, 1);

  source->clock = g_strdup ("realtime");
  self->builder = builder;
  self->cache = thr_window_cache_new (input);
  self->offset = sizeof THR_CTF_MAGIC;
  self->types = g_ptr_array_new ();
  thr_builder_set_source (builder, source);
  thr_builder_set_producer (builder, produce, self);
  thr_builder_call_at_end (builder, import_free, self);
  return TRUE;
}

static gboolean
probe (ThrText head)
{
  return thr_text_has_prefix (head, THR_TEXT (THR_CTF_MAGIC));
}

const ThrImporter thr_ctf_importer = { probe, import };
