#include "core/import/perf-data/object.h"

#include "core/base/demangle.h"
#include "core/base/order.h"
#include "core/import/lines/lexer.h"
#include "core/model/ids.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_BUILD_ID_SIZE 20
#define MAX_TABLE_SIZE (256u << 20)
#define MAX_SEGMENTS 16

typedef struct ThrPerfBinary
{
  char *path; /* NULL if none was found */
  char *build_id;
  GElf_Ehdr header;
  GElf_Phdr segments[MAX_SEGMENTS]; /* those that are loaded */
  guint n_segments;
} Binary;

typedef struct
{
  guint64 start, size;
  guint64 rank; /* among those with the same start, the highest wins */
  const char *name;
  char *demangled; /* on demand; it may be `name` */
} Symbol;

ThrPerfObject *
thr_perf_object_new (ThrText path, const char *folder)
{
  ThrPerfObject *self = g_new0 (ThrPerfObject, 1);
  g_autofree char *name = NULL;

  self->path = g_strndup (path.data, path.length);
  name = g_path_get_basename (self->path);
  self->label = name[0] == '[' ? g_strdup (name) : g_strconcat ("[", name, "]", NULL);
  self->folder = folder;
  return self;
}

void
thr_perf_object_free (ThrPerfObject *self)
{
  for (guint i = 0; self->symbols != NULL && i < self->symbols->len; i++)
    if (g_array_index (self->symbols, Symbol, i).demangled != g_array_index (self->symbols, Symbol, i).name)
      g_free (g_array_index (self->symbols, Symbol, i).demangled);
  g_clear_pointer (&self->symbols, g_array_unref);
  g_clear_pointer (&self->names, g_string_chunk_free);
  if (self->binary != NULL)
    {
      g_free (self->binary->path);
      g_free (self->binary->build_id);
    }
  g_free (self->binary);
  g_free (self->path);
  g_free (self->label);
  g_free (self->build_id);
  g_free (self);
}

char *
thr_perf_format_build_id (const guint8 *bytes, gsize size)
{
  GString *hex = g_string_new (NULL);

  for (gsize i = 0; i < MIN (size, MAX_BUILD_ID_SIZE); i++)
    g_string_append_printf (hex, "%02x", bytes[i]);
  return g_string_free (hex, hex->len == 0);
}

/* Files */

/* The recording chooses the path, and merely opening a device can have effects. */
static int
open_regular (const char *path)
{
  struct stat status;

  if (stat (path, &status) != 0)
    return -1;
  errno = EINVAL;
  return S_ISREG (status.st_mode) ? open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY) : -1;
}

GBytes *
thr_perf_read_table (const char *path)
{
  const gsize step = (gsize) 1 << 20;
  int fd = open_regular (path);
  GString *text;
  gssize size;

  if (fd < 0)
    return NULL;

  text = g_string_new (NULL);
  do
    {
      size = read (fd, thr_string_extend (text, step), step);
      g_string_truncate (text, text->len - step + MAX (size, 0));
    }
  while (size > 0 && text->len < MAX_TABLE_SIZE);
  close (fd);
  return g_string_free_to_bytes (text);
}

/* It holds no descriptor, as there may be thousands. */
static Elf *
open_elf (const char *path)
{
  int fd = open_regular (path);
  Elf *elf;

  if (fd < 0)
    return NULL;

  elf_version (EV_CURRENT);
  elf = elf_begin (fd, ELF_C_READ_MMAP, NULL);
  if (elf_kind (elf) != ELF_K_ELF || elf_cntl (elf, ELF_C_FDREAD) != 0)
    g_clear_pointer (&elf, elf_end);
  close (fd);
  return elf;
}

static char *
read_build_id (Elf *elf)
{
  const void *bytes;
  gssize size = elf != NULL ? dwelf_elf_gnu_build_id (elf, &bytes) : 0;

  return size > 0 ? thr_perf_format_build_id (bytes, size) : NULL;
}

static char *
make_id_path (const char *folder, const char *build_id, const char *suffix)
{
  return g_strdup_printf ("%s/.build-id/%.2s/%s%s", folder, build_id, build_id + 2, suffix);
}

char *
thr_perf_get_cached_path (const char *build_id, const char *name)
{
  g_autofree char *usual = g_build_filename (g_get_home_dir (), ".debug", NULL);
  g_autofree char *suffix = g_strconcat ("/", name, NULL);
  const char *chosen = g_getenv ("PERF_BUILDID_DIR");

  return build_id != NULL ? make_id_path (chosen != NULL ? chosen : usual, build_id, suffix) : NULL;
}

/* Where it may be, best first. With no build id to check, that is only where the user says. */
static GPtrArray *
list_places (const ThrPerfObject *self, const char *build_id, gboolean is_debug)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *name = g_path_get_basename (self->path);
  const char *suffix = is_debug ? ".debug" : "";
  const char *cached = is_debug ? "debug" : g_str_equal (name, "[vdso]") ? "vdso" : "elf";

  if (self->folder != NULL)
    {
      g_ptr_array_add (paths, g_strconcat (self->folder, "/", self->path, suffix, NULL));
      g_ptr_array_add (paths, g_strconcat (self->folder, "/", name, suffix, NULL));
    }
  if (build_id != NULL || self->is_trusted)
    g_ptr_array_add (paths, g_strconcat (self->path, suffix, NULL));
  if (build_id == NULL)
    return paths;

  if (self->folder != NULL)
    {
      g_autofree char *in_cache = g_strconcat ("/", cached, NULL);

      g_ptr_array_add (paths, make_id_path (self->folder, build_id, suffix));
      g_ptr_array_add (paths, make_id_path (self->folder, build_id, in_cache));
    }
  g_ptr_array_add (paths, make_id_path ("/usr/lib/debug", build_id, suffix));
  g_ptr_array_add (paths, thr_perf_get_cached_path (build_id, cached));
  return paths;
}

static Elf *
open_matching (const char *path, const char *build_id)
{
  Elf *elf = open_elf (path);
  g_autofree char *found = read_build_id (elf);

  if (build_id != NULL && g_strcmp0 (found, build_id) != 0)
    g_clear_pointer (&elf, elf_end);
  return elf;
}

/* NULL if there is none. Otherwise it sets @path. */
static Elf *
find_file (const ThrPerfObject *self, gboolean is_debug, char **path)
{
  const char *build_id = is_debug ? self->binary->build_id : self->build_id;
  g_autoptr (GPtrArray) paths = list_places (self, build_id, is_debug);

  for (guint i = 0; i < paths->len; i++)
    {
      Elf *elf = open_matching (paths->pdata[i], build_id);

      if (elf != NULL)
        {
          *path = g_strdup (paths->pdata[i]);
          return elf;
        }
    }
  return NULL;
}

static Binary *
find_binary (const ThrPerfObject *self)
{
  Binary *binary = g_new0 (Binary, 1);
  Elf *elf = self->is_generated ? NULL : find_file (self, FALSE, &binary->path);

  binary->build_id = read_build_id (elf);
  gelf_getehdr (elf, &binary->header);
  for (int i = 0;
       binary->n_segments < MAX_SEGMENTS && gelf_getphdr (elf, i, &binary->segments[binary->n_segments]); i++)
    binary->n_segments += binary->segments[binary->n_segments].p_type == PT_LOAD;
  elf_end (elf);
  return binary;
}

static const Binary *
get_binary (ThrPerfObject *self)
{
  if (g_once_init_enter (&self->binary))
    g_once_init_leave (&self->binary, find_binary (self));
  return self->binary;
}

const GElf_Ehdr *
thr_perf_object_get_header (ThrPerfObject *self)
{
  return get_binary (self)->path != NULL ? &self->binary->header : NULL;
}

/* As the linker saw it. */
static gboolean
find_linked_address (const Binary *binary, guint64 offset, guint64 *address)
{
  for (guint i = 0; i < binary->n_segments; i++)
    if (offset - binary->segments[i].p_offset < binary->segments[i].p_filesz)
      {
        *address = offset - binary->segments[i].p_offset + binary->segments[i].p_vaddr;
        return TRUE;
      }
  return FALSE;
}

/* For libdw. Its own ways of finding files would ask a debuginfod server. */

static int
give_binary (Dwfl_Module *module, void **object, const char *name, Dwarf_Addr base, char **path, Elf **elf)
{
  *elf = open_matching (get_binary (*object)->path, get_binary (*object)->build_id);
  return -1;
}

static int
give_no_debug_file (Dwfl_Module *module,
                    void **object,
                    const char *name,
                    Dwarf_Addr base,
                    const char *binary,
                    const char *link,
                    GElf_Word checksum,
                    char **path)
{
  return -1;
}

static int
give_debug_file (Dwfl_Module *module,
                 void **object,
                 const char *name,
                 Dwarf_Addr base,
                 const char *binary,
                 const char *link,
                 GElf_Word checksum,
                 char **path)
{
  g_autofree char *found = NULL;

  elf_end (find_file (*object, TRUE, &found));
  return found != NULL ? open_regular (found) : -1;
}

Dwfl *
thr_perf_dwfl_new (void)
{
  static const Dwfl_Callbacks callbacks = { give_binary, give_no_debug_file };

  return dwfl_begin (&callbacks);
}

static Dwfl_Module *
report (ThrPerfObject *self, Dwfl *dwfl, guint64 bias)
{
  const GElf_Phdr *first = self->binary->segments, *last = first + self->binary->n_segments - 1;
  Dwfl_Module *module = dwfl_report_module (dwfl, self->path, bias + (first->p_vaddr & -first->p_align),
                                            bias + last->p_vaddr + last->p_memsz);
  void **object;

  if (dwfl_module_info (module, &object, NULL, NULL, NULL, NULL, NULL, NULL) != NULL)
    *object = self;
  return module;
}

gboolean
thr_perf_object_report (ThrPerfObject *self, Dwfl *dwfl, guint64 address, guint64 offset)
{
  Dwfl_Module *known = dwfl_addrmodule (dwfl, address);
  Dwarf_Addr start, end, bias;
  guint64 linked;
  void **object;

  if (!find_linked_address (get_binary (self), offset, &linked))
    return FALSE;

  /* libdw may answer with a module that is only near. */
  if (dwfl_module_info (known, &object, &start, &end, NULL, NULL, NULL, NULL) == NULL || address < start
      || address >= end)
    return report (self, dwfl, address - linked) != NULL;
  return *object == self && dwfl_module_getelf (known, &bias) != NULL && bias == address - linked;
}

/* Symbols */

/* As perf chooses among aliases: one with a size, not weak, global, with few underscores, and long. */
static guint64
rank_symbol (const GElf_Sym *symbol, const char *name)
{
  guint binding = GELF_ST_BIND (symbol->st_info);
  guint64 standing = (symbol->st_size > 0) << 2 | (binding != STB_WEAK) << 1 | (binding == STB_GLOBAL);

  return standing << 48 | (G_MAXUINT16 - MIN (strspn (name, "_"), G_MAXUINT16)) << 32
         | (guint32) strlen (name);
}

static void
add_symbol (ThrPerfObject *self, GArray *symbols, Symbol symbol, ThrText name)
{
  symbol.name =
      g_string_chunk_insert_len (self->names, name.data, (gssize) MIN (name.length, THR_MAX_SYMBOL_LENGTH));
  if (name.length > 0)
    g_array_append_val (symbols, symbol);
}

static void
add_elf_symbol (ThrPerfObject *self, GArray *symbols, Dwfl_Module *module, int index)
{
  GElf_Sym symbol;
  GElf_Addr address;
  GElf_Word section_index;
  GElf_Shdr section;
  Elf *elf;
  const char *name = dwfl_module_getsym_info (module, index, &symbol, &address, &section_index, &elf, NULL);
  ThrText versioned;

  /* Arm's $x and $d only tell code from data. */
  if (name == NULL || name[0] == '$' || gelf_getshdr (elf_getscn (elf, section_index), &section) == NULL
      || !(section.sh_flags & SHF_EXECINSTR) || GELF_ST_TYPE (symbol.st_info) == STT_SECTION)
    return;

  versioned = thr_text_from_string (name);
  add_symbol (
      self, symbols,
      (Symbol){ address,
                symbol.st_size > 0 ? symbol.st_size : section.sh_addr + section.sh_size - symbol.st_value,
                rank_symbol (&symbol, name) },
      thr_text_split (&versioned, '@'));
}

static void
read_elf_symbols (ThrPerfObject *self, GArray *symbols)
{
  static const Dwfl_Callbacks callbacks = { give_binary, give_debug_file };
  Dwfl *dwfl = dwfl_begin (&callbacks);
  Dwfl_Module *module = dwfl != NULL ? report (self, dwfl, 0) : NULL;

  for (int i = 1, count = dwfl_module_getsymtab (module); i < count; i++)
    add_elf_symbol (self, symbols, module, i);
  dwfl_end (dwfl);
}

static gboolean
take_hex (ThrText *line, guint64 *number)
{
  ThrText word = thr_text_split (line, ' ');
  g_autofree char *digits = g_strndup (word.data, word.length);
  char *end;

  *number = g_ascii_strtoull (digits, &end, 16);
  return end > digits && *end == '\0';
}

/* Lines of "START SIZE NAME". Later code takes the place of earlier. */
static void
read_generated_symbols (ThrPerfObject *self, GArray *symbols)
{
  g_autoptr (GPtrArray) paths = list_places (self, NULL, FALSE);
  g_autoptr (GBytes) map = NULL;
  ThrText rest = { NULL };

  for (guint i = 0; i < paths->len && map == NULL; i++)
    map = thr_perf_read_table (paths->pdata[i]);
  if (map != NULL)
    rest.data = g_bytes_get_data (map, &rest.length);

  while (rest.length > 0)
    {
      ThrText line = thr_lex_line (&rest);
      Symbol symbol = { .rank = symbols->len };

      if (take_hex (&line, &symbol.start) && take_hex (&line, &symbol.size))
        add_symbol (self, symbols, symbol, thr_text_trim (line));
    }
}

/* From the highest address down, so that a search ends at the best of its aliases. */
static int
compare_symbols (gconstpointer a, gconstpointer b)
{
  const Symbol *x = a, *y = b;

  return x->start != y->start ? THR_COMPARE (y->start, x->start) : THR_COMPARE (y->rank, x->rank);
}

static GArray *
read_symbols (ThrPerfObject *self)
{
  GArray *symbols = g_array_new (FALSE, FALSE, sizeof (Symbol));

  self->names = g_string_chunk_new (4096);
  (self->is_generated ? read_generated_symbols : read_elf_symbols) (self, symbols);
  g_array_sort (symbols, compare_symbols);
  return symbols;
}

static gboolean
starts_above (gconstpointer symbols, guint32 index, gint64 address)
{
  return ((const Symbol *) symbols)[index].start > (guint64) address;
}

const char *
thr_perf_object_find_symbol (ThrPerfObject *self, guint64 offset)
{
  guint64 address = offset;
  Symbol *symbol;
  guint32 index;

  if (!self->is_generated && !find_linked_address (get_binary (self), offset, &address))
    return NULL;
  if (g_once_init_enter (&self->symbols))
    g_once_init_leave (&self->symbols, read_symbols (self));

  index = thr_bisect (self->symbols->data, 0, self->symbols->len, (gint64) address, starts_above);
  symbol = index < self->symbols->len ? &g_array_index (self->symbols, Symbol, index) : NULL;
  if (symbol == NULL || address - symbol->start >= symbol->size)
    return NULL;

  if (g_once_init_enter (&symbol->demangled))
    {
      char *demangled = thr_demangle (thr_text_from_string (symbol->name));

      g_once_init_leave (&symbol->demangled, demangled != NULL ? demangled : (char *) symbol->name);
    }
  return symbol->demangled;
}
