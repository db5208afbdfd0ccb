#include "core/import/perf-data/symbols.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/import/dat/format/kernel.h"
#include "core/import/lines/lexer.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/utsname.h>
#include <time.h>

/* In a mapping, a symbol follows this, and the offset is that symbol's address. */
#define KERNEL "[kernel.kallsyms]"

#define MAX_NAMED_IN_NOTICE 4

struct _ThrPerfSymbols
{
  char *folder, *kallsyms_path;
  ThrPerfMemoryMap *map;
  ThrStringPool *keys; /* a path, and any build id */
  GPtrArray *objects;  /* by key */
  GHashTable *build_ids;

  ThrPerfObject *kernel;
  const ThrPerfImage *kernel_image; /* with its modules */
  char *anchor;                     /* a symbol of the kernel, or NULL */
  guint64 anchor_address;
  GBytes *kallsyms;
  ThrKernel table;
  guint64 shift;        /* from the recording's addresses to those of `kallsyms` */
  gboolean is_for_boot; /* so that it has the modules right too */
};

static ThrPerfObject *
get_object (ThrPerfSymbols *self, ThrText path, const char *build_id)
{
  g_autofree char *key =
      g_strdup_printf ("%s %.*s", build_id != NULL ? build_id : "", (int) path.length, path.data);
  guint32 id = thr_string_pool_intern (self->keys, thr_text_from_string (key));

  if (id == self->objects->len)
    {
      ThrPerfObject *object = thr_perf_object_new (path, self->folder);

      object->build_id = g_strdup (build_id);
      g_ptr_array_add (self->objects, object);
    }
  return self->objects->pdata[id];
}

ThrPerfSymbols *
thr_perf_symbols_new (const ThrSymbolPlaces *places)
{
  ThrPerfSymbols *self = g_new0 (ThrPerfSymbols, 1);

  self->folder = g_strdup (places->folder);
  self->kallsyms_path = g_strdup (places->kallsyms);
  self->map = thr_perf_memory_map_new ();
  self->keys = thr_string_pool_new ();
  self->objects = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_perf_object_free);
  self->build_ids = g_hash_table_new_full (thr_str_hash, g_str_equal, g_free, g_free);
  self->kernel = thr_perf_object_new (THR_TEXT (KERNEL), NULL);
  return self;
}

void
thr_perf_symbols_free (ThrPerfSymbols *self)
{
  g_free (self->folder);
  g_free (self->kallsyms_path);
  thr_perf_memory_map_free (self->map);
  thr_string_pool_unref (self->keys);
  g_ptr_array_unref (self->objects);
  g_hash_table_unref (self->build_ids);
  thr_perf_object_free (self->kernel);
  g_free (self->anchor);
  g_clear_pointer (&self->kallsyms, g_bytes_unref);
  thr_kernel_clear (&self->table);
  g_free (self);
}

ThrPerfMemoryMap *
thr_perf_symbols_get_map (const ThrPerfSymbols *self)
{
  return self->map;
}

static gboolean
is_anonymous (ThrText path)
{
  static const char *const prefixes[] = { "//anon",    "[anon",          "[heap]",  "[stack",
                                          "/dev/zero", "/anon_hugepage", "/memfd:", "/SYSV" };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (thr_text_has_prefix (path, thr_text_from_string (prefixes[i])))
      return TRUE;
  return FALSE;
}

static void
set_kernel_id (ThrPerfSymbols *self, const char *build_id)
{
  if (self->kernel->build_id == NULL)
    self->kernel->build_id = g_strdup (build_id);
}

void
thr_perf_symbols_add_object (ThrPerfSymbols *self,
                             ThrPerfMapping *mapping,
                             gint32 pid,
                             ThrText path,
                             const char *build_id)
{
  if (pid == THR_PERF_KERNEL_PID && thr_lex_literal (&path, THR_TEXT (KERNEL)))
    {
      mapping->object = self->kernel;
      set_kernel_id (self, build_id);
      g_free (self->anchor);
      self->anchor = g_strndup (path.data, path.length);
      self->anchor_address = mapping->offset;
    }
  else if (is_anonymous (path))
    {
      g_autofree char *map = g_strdup_printf ("/tmp/perf-%d.map", pid);

      mapping->object = get_object (self, thr_text_from_string (map), NULL);
      mapping->object->is_generated = TRUE;
    }
  else
    mapping->object = get_object (self, path, pid != THR_PERF_KERNEL_PID ? build_id : NULL);
}

/* The kernel itself may go by the path of its vmlinux. Modules are named by kallsyms, and need no ids. */
void
thr_perf_symbols_add_build_id (ThrPerfSymbols *self, ThrText path, gboolean in_kernel, const char *build_id)
{
  if (!in_kernel)
    g_hash_table_insert (self->build_ids, g_strndup (path.data, path.length), g_strdup (build_id));
  else if (thr_text_has_prefix (path, THR_TEXT (KERNEL)) || thr_lex_contains (path, THR_TEXT ("vmlinux")))
    set_kernel_id (self, build_id);
}

/* Whether the file was written by this machine since it started. */
static gboolean
is_of_this_boot (const ThrSource *source, const char *host)
{
  ThrFileIdentity identity;
  struct timespec uptime;
  struct utsname system;

  return uname (&system) == 0 && g_strcmp0 (host, system.nodename) == 0
         && g_strcmp0 (source->kernel_release, system.release) == 0
         && clock_gettime (CLOCK_BOOTTIME, &uptime) == 0 && thr_input_identify (source->input, &identity)
         && identity.status.st_mtime >= time (NULL) - uptime.tv_sec;
}

/* 0 if @kallsyms lacks the anchor, or hides its address. */
static guint64
find_anchor (const ThrPerfSymbols *self, GBytes *kallsyms)
{
  g_autofree char *ending = g_strconcat (" ", self->anchor, NULL);
  ThrText rest = { g_bytes_get_data (kallsyms, NULL), g_bytes_get_size (kallsyms) };

  while (self->anchor != NULL && rest.length > 0)
    {
      ThrText line = thr_text_trim (thr_lex_line (&rest));

      if (thr_lex_suffix (&line, thr_text_from_string (ending)))
        return g_ascii_strtoull (line.data, NULL, 16);
    }
  return 0;
}

typedef enum
{
  FROM_USER,
  FROM_THIS_BOOT,
  FROM_CACHE, /* of this kernel, but of any boot */
} Origin;

/* Each boot puts the kernel elsewhere, and that is the surest sign of one. */
static gboolean
try_kallsyms (ThrPerfSymbols *self, const char *path, Origin origin)
{
  g_autoptr (GBytes) text = path != NULL ? thr_perf_read_table (path) : NULL;
  guint64 address = text != NULL ? find_anchor (self, text) : 0;
  gboolean is_anchored = address != 0 && self->anchor_address != 0;
  guint64 shift = is_anchored ? address - self->anchor_address : 0;

  if (text == NULL || (origin != FROM_USER && !is_anchored) || (origin == FROM_THIS_BOOT && shift != 0))
    return FALSE;

  self->shift = shift;
  self->is_for_boot = shift == 0 && origin != FROM_CACHE;
  self->table.symbol_text = g_bytes_new (g_bytes_get_data (text, NULL), g_bytes_get_size (text));
  self->kallsyms = g_steal_pointer (&text);
  return TRUE;
}

gboolean
thr_perf_symbols_finish (ThrPerfSymbols *self, const ThrSource *source, const char *host, GError **error)
{
  g_autofree char *cached = thr_perf_get_cached_path (self->kernel->build_id, "kallsyms");
  gboolean is_local = is_of_this_boot (source, host);

  thr_perf_memory_map_finish (self->map);
  self->kernel_image = thr_perf_memory_map_find (self->map, THR_PERF_KERNEL_PID, G_MAXUINT64);
  for (guint i = 0; i < self->objects->len; i++)
    {
      ThrPerfObject *object = self->objects->pdata[i];

      if (object->build_id == NULL)
        object->build_id = g_strdup (g_hash_table_lookup (self->build_ids, object->path));
      object->is_trusted = object->is_generated && is_local;
    }

  if (self->folder != NULL && !g_file_test (self->folder, G_FILE_TEST_IS_DIR))
    return thr_fail (error, THR_ERROR_USAGE, _ ("“%s”, for its symbols, is not a folder"), self->folder);
  if (self->kallsyms_path != NULL)
    return try_kallsyms (self, self->kallsyms_path, FROM_USER)
           || thr_fail (error, THR_ERROR_USAGE, _ ("Its kallsyms, “%s”, cannot be read: %s"),
                        self->kallsyms_path, g_strerror (errno));
  if (!is_local || !try_kallsyms (self, "/proc/kallsyms", FROM_THIS_BOOT))
    try_kallsyms (self, cached, FROM_CACHE);
  return TRUE;
}

GBytes *
thr_perf_symbols_get_kallsyms (const ThrPerfSymbols *self)
{
  return self->is_for_boot ? self->kallsyms : NULL;
}

/* perf keeps the build ids of only those files that have samples. */
void
thr_perf_symbols_report (const ThrPerfSymbols *self, ThrBuilder *builder)
{
  g_autoptr (GString) missing = g_string_new (NULL);
  guint n_missing = 0, n_with_ids = 0;

  for (guint i = 0; i < self->objects->len; i++)
    {
      ThrPerfObject *object = self->objects->pdata[i];

      n_with_ids += object->build_id != NULL;
      if (object->build_id == NULL || n_missing > MAX_NAMED_IN_NOTICE
          || thr_perf_object_get_header (object) != NULL)
        continue;
      g_string_append (missing, n_missing > 0 ? ", " : "");
      g_string_append (missing, n_missing++ < MAX_NAMED_IN_NOTICE ? object->path : "…");
    }

  if (self->kallsyms == NULL && self->anchor != NULL)
    thr_builder_notice (builder,
                        _ ("The kernel’s functions have no names. Give --kallsyms a copy of /proc/kallsyms "
                           "that root made on the recorded machine"));
  if (n_missing > 0)
    thr_builder_notice (
        builder,
        _ ("These files were not found as they were built, so their functions have no names: %s. "
           "Give --symbols a folder that has them"),
        missing->str);
  if (n_with_ids == 0 && self->objects->len > 0 && self->folder == NULL && self->kernel->build_id == NULL)
    thr_builder_notice (builder,
                        _ ("It has no build ids, so the functions of programs have no names. Record with "
                           "--buildid-mmap, or give “--symbols /” if this machine still has the same files"));
}

ThrPerfPlace
thr_perf_symbols_find_in_kernel (ThrPerfSymbols *self, guint64 address, guint64 time)
{
  const ThrPerfMapping *mapping = thr_perf_image_find (self->kernel_image, address, time);
  const ThrAddressEntry *entry = NULL;

  if (self->is_for_boot || (self->kallsyms != NULL && mapping != NULL && mapping->object == self->kernel))
    entry = thr_kernel_find_symbol (&self->table, address + self->shift);
  return (ThrPerfPlace){ entry != NULL ? entry->text : NULL,
                         mapping != NULL ? mapping->object->label : KERNEL };
}

ThrPerfPlace
thr_perf_image_find_place (const ThrPerfImage *image, guint64 address, guint64 time)
{
  const ThrPerfMapping *mapping = thr_perf_image_find (image, address, time);

  if (mapping == NULL)
    return (ThrPerfPlace){ NULL };
  return (ThrPerfPlace){ thr_perf_object_find_symbol (mapping->object,
                                                      thr_perf_mapping_get_offset (mapping, address)),
                         mapping->object->label };
}
