/* libdw does the work. It is told of each file when a frame first leads there. */

#include "core/import/perf-data/unwinder.h"

#define MAX_FRAMES 1024
#define MAX_KEPT_IMAGES 64
#define MAX_REGISTERS 32

/* Registers go by perf's numbers, from each architecture's asm/perf_regs.h. */
typedef struct
{
  guint16 machine;
  guint8 stack_pointer, program_counter;
  guint8 n_registers;
  const guint8 *registers; /* by DWARF's numbers; NULL if those are the same */
} Architecture;

static const Architecture architectures[] = {
  { EM_X86_64, 7, 8, 17, (const guint8[]){ 0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8 } },
  { EM_386, 7, 8, 9, (const guint8[]){ 0, 2, 3, 1, 7, 6, 4, 5, 8 } },
  { EM_AARCH64, 31, 32, 32 },
  { EM_ARM, 13, 15, 16 },
  { EM_RISCV, 2, 0, 32 },
};

struct _ThrPerfUnwinder
{
  GHashTable *sessions; /* from an image to its Dwfl */
  GArray *addresses;

  /* Of the present sample. */
  Dwfl *dwfl;
  const ThrPerfImage *image;
  const ThrPerfStamp *stamp;
  const ThrPerfParts *parts;
  const Architecture *architecture;
  gsize word_size;
  gboolean is_stale; /* `dwfl` has something where another file is mapped now */
};

ThrPerfUnwinder *
thr_perf_unwinder_new (void)
{
  ThrPerfUnwinder *self = g_new0 (ThrPerfUnwinder, 1);

  self->sessions = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) dwfl_end);
  self->addresses = g_array_new (FALSE, FALSE, sizeof (guint64));
  return self;
}

void
thr_perf_unwinder_free (ThrPerfUnwinder *self)
{
  g_hash_table_unref (self->sessions);
  g_array_unref (self->addresses);
  g_free (self);
}

/* 0 if it was not recorded. */
static guint64
get_register (const ThrPerfUnwinder *self, guint number)
{
  guint64 mask = self->stamp->attr->user_registers, bit = G_GUINT64_CONSTANT (1) << number;
  ThrReader registers = self->parts->registers;

  return mask & bit
                 && thr_reader_take (&registers, sizeof mask * __builtin_popcountll (mask & (bit - 1)), NULL)
             ? thr_perf_take (&registers, sizeof mask)
             : 0;
}

static pid_t
list_no_threads (Dwfl *dwfl, void *self, void **thread_data)
{
  return 0;
}

static bool
get_thread (Dwfl *dwfl, pid_t tid, void *self, void **thread_data)
{
  *thread_data = self;
  return true;
}

static bool
read_stack (Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *value, void *data)
{
  const ThrPerfUnwinder *self = data;
  ThrReader stack = self->parts->stack;

  return thr_reader_take (&stack, address - get_register (self, self->architecture->stack_pointer), NULL)
         && thr_reader_unsigned (&stack, self->word_size, value);
}

static bool
set_registers (Dwfl_Thread *thread, void *data)
{
  const ThrPerfUnwinder *self = data;
  const Architecture *architecture = self->architecture;
  Dwarf_Word values[MAX_REGISTERS];

  for (guint i = 0; i < architecture->n_registers; i++)
    values[i] = get_register (self, architecture->registers != NULL ? architecture->registers[i] : i);
  dwfl_thread_state_register_pc (thread, get_register (self, architecture->program_counter));
  return dwfl_thread_state_registers (thread, 0, architecture->n_registers, values);
}

static gboolean
report (ThrPerfUnwinder *self, guint64 address)
{
  const ThrPerfMapping *mapping = thr_perf_image_find (self->image, address, self->stamp->time);

  if (mapping == NULL || thr_perf_object_get_header (mapping->object) == NULL)
    return FALSE;
  self->is_stale = !thr_perf_object_report (mapping->object, self->dwfl, address,
                                            thr_perf_mapping_get_offset (mapping, address));
  return !self->is_stale;
}

/* To tell whether a frame was interrupted or made a call, libdw already unwinds it. So its file comes first.
 */
static int
visit_frame (Dwfl_Frame *frame, void *data)
{
  ThrPerfUnwinder *self = data;
  bool was_interrupted = self->addresses->len == 0;
  Dwarf_Addr address;
  gboolean goes_on;

  if (!dwfl_frame_pc (frame, &address, NULL))
    return DWARF_CB_ABORT;
  goes_on = report (self, address) && dwfl_frame_pc (frame, &address, &was_interrupted);

  /* A call may be the last thing in its function. */
  address -= !was_interrupted;
  g_array_append_val (self->addresses, address);
  return goes_on && self->addresses->len < MAX_FRAMES ? DWARF_CB_OK : DWARF_CB_ABORT;
}

/* It is the one whose program counter points into a file for that machine. */
static gboolean
find_architecture (ThrPerfUnwinder *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (architectures); i++)
    {
      const ThrPerfMapping *mapping = thr_perf_image_find (
          self->image, get_register (self, architectures[i].program_counter), self->stamp->time);
      const GElf_Ehdr *header = mapping != NULL ? thr_perf_object_get_header (mapping->object) : NULL;

      if (header != NULL && header->e_machine == architectures[i].machine)
        {
          self->architecture = &architectures[i];
          self->word_size = header->e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8;
          return TRUE;
        }
    }
  return FALSE;
}

static void
walk (ThrPerfUnwinder *self)
{
  static const Dwfl_Thread_Callbacks callbacks = { list_no_threads, get_thread, read_stack, set_registers };
  const pid_t any_pid = 1;

  g_array_set_size (self->addresses, 0);
  self->is_stale = FALSE;
  self->dwfl = g_hash_table_lookup (self->sessions, self->image);
  if (self->dwfl == NULL)
    {
      if (g_hash_table_size (self->sessions) == MAX_KEPT_IMAGES)
        g_hash_table_remove_all (self->sessions);
      self->dwfl = thr_perf_dwfl_new ();
      g_hash_table_insert (self->sessions, (gpointer) self->image, self->dwfl);
    }

  if (self->dwfl != NULL && report (self, get_register (self, self->architecture->program_counter))
      && (dwfl_pid (self->dwfl) == any_pid
          || dwfl_attach_state (self->dwfl, NULL, any_pid, &callbacks, self)))
    dwfl_getthread_frames (self->dwfl, any_pid, visit_frame, self);
}

const GArray *
thr_perf_unwind (ThrPerfUnwinder *self,
                 const ThrPerfImage *image,
                 const ThrPerfStamp *stamp,
                 const ThrPerfParts *parts)
{
  self->image = image;
  self->stamp = stamp;
  self->parts = parts;
  g_array_set_size (self->addresses, 0);
  if (!find_architecture (self))
    return self->addresses;

  walk (self);
  if (self->is_stale)
    {
      g_hash_table_remove (self->sessions, image);
      walk (self);
    }
  return self->addresses;
}
