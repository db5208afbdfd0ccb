/* Follows programs through forks and execs, and collects signs of their width. */

#include "core/track/syscall-abi.h"

#include "core/model/record-reader.h"
#include "core/track/syscall-names.h"

#define NO_PROGRAM 0

/* Nothing is mapped below this, and the last page of 32 bits is small negative numbers. */
#define LOWEST_ADDRESS 0x10000
#define HIGHEST_ADDRESS_32 0xffffefff

/* Arm's own calls for 32-bit programs, such as set_tls. */
#define ARM_PRIVATE_CALLS 0xf0000

/* From the weakest to the strongest. A program is judged by the strongest that it has shown. */
typedef enum
{
  SIGN_NONE,
  SIGN_MAY_BE_32,
  SIGN_IS_64,
  SIGN_IS_32,
} Sign;

typedef struct
{
  guint16 source;
  guint8 sign;
} Program;

typedef struct
{
  ThrProgramId program;
  gint16 exec;         /* the number of its open call, if that is execve in either table; or 0 */
  guint8 has_executed; /* since that call began, as sched_process_exec has shown */
} Thread;

typedef struct
{
  const ThrSyscallTable *table;                      /* may be NULL */
  guint8 has_named_events[THR_SYSCALL_FIRST_SHARED]; /* by number */
  guint recorder_long_size;                          /* 0 until it is needed */
} Source;

struct _ThrSyscallAbis
{
  ThrTrace *trace;
  ThrRecordReader *reader;
  Source *sources;
  Thread *threads;  /* by ThrTaskId */
  GArray *programs; /* Program */
};

static void
find_named_events (ThrSyscallAbis *self)
{
  for (guint id = 0; id < self->trace->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (self->trace, id);
      Source *source = &self->sources[type->source->index];

      if (source->table == NULL || type->n_entries == 0 || !g_str_has_prefix (type->name, "sys_enter_"))
        continue;

      for (gint64 number = 0; number < source->table->n_names; number++)
        if (g_strcmp0 (source->table->names[number], type->name + strlen ("sys_enter_")) == 0)
          source->has_named_events[number] = TRUE;
    }
}

ThrSyscallAbis *
thr_syscall_abis_new (ThrTrace *trace)
{
  ThrSyscallAbis *self = g_new (ThrSyscallAbis, 1);

  *self = (ThrSyscallAbis){
    .trace = trace,
    .reader = thr_record_reader_new (trace),
    .sources = g_new0 (Source, trace->sources->len),
    .threads = g_new0 (Thread, trace->n_tasks),
    .programs = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Program)), NO_PROGRAM + 1),
  };

  for (guint i = 0; i < trace->sources->len; i++)
    self->sources[i].table =
        thr_syscall_table_find (((const ThrSource *) g_ptr_array_index (trace->sources, i))->architecture);
  find_named_events (self);
  return self;
}

void
thr_syscall_abis_free (ThrSyscallAbis *self)
{
  thr_record_reader_free (self->reader);
  g_free (self->sources);
  g_free (self->threads);
  g_array_unref (self->programs);
  g_free (self);
}

static void
start_program (ThrSyscallAbis *self, ThrTaskId task, Sign sign)
{
  Program program = { self->trace->tasks[task].source->index, sign };

  self->threads[task].program = self->programs->len;
  g_array_append_val (self->programs, program);
}

static Program *
get_program (ThrSyscallAbis *self, ThrTaskId task)
{
  if (G_UNLIKELY (self->threads[task].program == NO_PROGRAM))
    {
      const ThrProcess *process = self->trace->tasks[task].process;
      ThrTaskId leader =
          process != NULL && process->main_thread != THR_TASK_NONE ? process->main_thread : task;

      if (self->threads[leader].program == NO_PROGRAM)
        start_program (self, leader, SIGN_NONE);
      self->threads[task].program = self->threads[leader].program;
    }
  return &g_array_index (self->programs, Program, self->threads[task].program);
}

static void
add_sign (Program *program, Sign sign)
{
  program->sign = MAX (program->sign, sign);
}

/* A 32-bit recorder is taken for one of a whole system of 32-bit programs. */
static gboolean
has_32_bit_recorder (ThrSyscallAbis *self, guint index)
{
  const ThrSource *file = g_ptr_array_index (self->trace->sources, index);
  Source *source = &self->sources[index];

  if (source->recorder_long_size == 0 && file->class->get_dat_origin != NULL)
    {
      g_auto (ThrDatOrigin) origin = { 0 };

      file->class->get_dat_origin (file, &origin);
      source->recorder_long_size = MAX (origin.machine.user_long_size, 1);
    }
  return source->recorder_long_size == sizeof (guint32);
}

static gboolean
is_in_doubt (ThrSyscallAbis *self, const Program *program)
{
  return program->sign == SIGN_NONE ? has_32_bit_recorder (self, program->source)
                                    : program->sign != SIGN_IS_64;
}

/* Doubt outlasts an exec, until the new program shows that it has 64 bits. */
static void
replace_program (ThrSyscallAbis *self, ThrTaskId task)
{
  Sign sign = get_program (self, task)->sign;

  start_program (self, task, sign == SIGN_MAY_BE_32 || sign == SIGN_IS_32 ? SIGN_MAY_BE_32 : SIGN_NONE);
}

void
thr_syscall_abis_note_birth (ThrSyscallAbis *self, ThrEntryId entry)
{
  ThrTaskId parent = self->trace->entries.task[entry];
  ThrTaskId child = self->trace->entries.subject[entry];

  if (child == THR_TASK_NONE || self->trace->tasks[parent].pid == THR_PID_UNKNOWN)
    return;

  get_program (self, parent);
  self->threads[child].program = self->threads[parent].program;
}

void
thr_syscall_abis_note_exec (ThrSyscallAbis *self, ThrEntryId entry)
{
  ThrTaskId task = self->trace->entries.task[entry];

  replace_program (self, task);
  self->threads[task].has_executed = TRUE;
}

/* The kernel logs these events only for 64-bit calls. */
void
thr_syscall_abis_note_named_enter (ThrSyscallAbis *self, ThrEntryId entry)
{
  add_sign (get_program (self, self->trace->entries.task[entry]), SIGN_IS_64);
}

static gboolean
is_either (const gint64 numbers[static 2], gint64 number)
{
  return numbers[0] == number || numbers[1] == number;
}

/* Whether the open call of @task is an exec in the table that its program seems to have. */
static gboolean
is_in_exec (ThrSyscallAbis *self, const ThrSyscallTable *table, ThrTaskId task)
{
  gint64 number = self->threads[task].exec;

  return number != 0
         && is_either (is_in_doubt (self, get_program (self, task)) ? table->execs_32 : table->execs, number);
}

static gint64
get_named_int (const ThrRecord *record, const char *name)
{
  return thr_record_get_int (record, thr_event_type_find_field (record->type, name), -1);
}

/* What the number with which a call has returned 0 proves of the program that goes on. A call
 * that is number 11 on both ends may be x86-64's munmap. */
static Sign
judge_exec_exit (const ThrSyscallTable *table, Thread thread, gint64 number)
{
  if (!table->exec_exits_as_new)
    return SIGN_NONE;
  if (number == table->execs[0])
    return SIGN_IS_64;
  return number == table->execs_32[0] && (thread.has_executed || thread.exec != number) ? SIGN_IS_32
                                                                                        : SIGN_NONE;
}

void
thr_syscall_abis_note_exit (ThrSyscallAbis *self, ThrEntryId entry)
{
  ThrTaskId task = self->trace->entries.task[entry];
  const ThrSyscallTable *table = self->sources[self->trace->tasks[task].source->index].table;
  Thread *thread = &self->threads[task];

  if (table != NULL && (thread->exec != 0 || thread->has_executed))
    {
      const ThrRecord *record = thr_record_reader_read (self->reader, entry);
      Sign sign = judge_exec_exit (table, *thread, get_named_int (record, "id"));

      if (get_named_int (record, "ret") == 0)
        {
          if (!thread->has_executed && (sign != SIGN_NONE || is_in_exec (self, table, task)))
            replace_program (self, task);
          add_sign (get_program (self, task), sign);
        }
    }
  *thread = (Thread){ thread->program };
}

/* The six registers hold leftovers, so a 64-bit program soon shows an address that needs more
 * than 32 bits. A negative number may have been widened on its way into the file. */
static Sign
judge_argument (guint64 value)
{
  if (value > G_MAXUINT32)
    return value >> 32 != G_MAXUINT32 ? SIGN_IS_64 : SIGN_NONE;
  return value >= LOWEST_ADDRESS && value <= HIGHEST_ADDRESS_32 ? SIGN_MAY_BE_32 : SIGN_NONE;
}

/* In text they are "(3, 7ffc2218cef0, 0)". */
static void
judge_printed_arguments (Program *program, ThrText text)
{
  guint64 value = 0;

  for (gsize i = 0; i < text.length; i++)
    if (g_ascii_isxdigit (text.data[i]))
      value = value << 4 | (guint) g_ascii_xdigit_value (text.data[i]);
    else
      {
        add_sign (program, judge_argument (value));
        value = 0;
      }
}

static void
judge_call (Program *program, const Source *source, gint64 number, ThrValue args)
{
  /* The call has no sys_enter_X though others like it do, or the 64-bit table has a hole there. */
  if (number >= 0 && number < THR_SYSCALL_FIRST_SHARED
          ? source->has_named_events[number] || thr_syscall_table_get_name (source->table, number) == NULL
          : number >> 8 == ARM_PRIVATE_CALLS >> 8)
    add_sign (program, SIGN_MAY_BE_32);

  if (args.kind == THR_VALUE_STRING)
    judge_printed_arguments (program, args.as_string);
  for (guint32 i = 0; args.kind == THR_VALUE_ARRAY && i < args.as_array.length; i++)
    add_sign (program, judge_argument (thr_value_get_element (&args, i).as_unsigned));
}

ThrProgramId
thr_syscall_abis_note_enter (ThrSyscallAbis *self,
                             const ThrRecord *record,
                             gint64 number,
                             const ThrField *args)
{
  ThrTaskId task = self->trace->entries.task[record->entry];
  const Source *source = &self->sources[record->type->source->index];
  Thread *thread = &self->threads[task];
  Program *program;

  if (source->table == NULL)
    return NO_PROGRAM;

  /* An exec whose exit is missing may well have worked. */
  if (!thread->has_executed && is_in_exec (self, source->table, task))
    replace_program (self, task);

  program = get_program (self, task);
  if (program->sign < SIGN_IS_64)
    judge_call (program, source, number, thr_record_get_value (record, args));

  *thread = (Thread){ thread->program };
  if (is_either (source->table->execs, number) || is_either (source->table->execs_32, number))
    thread->exec = (gint16) number;
  return thread->program;
}

gboolean
thr_syscall_abis_is_settled (const ThrSyscallAbis *self, ThrProgramId id)
{
  return id == NO_PROGRAM || g_array_index (self->programs, Program, id).sign >= SIGN_IS_64;
}

const char *
thr_syscall_abis_get_name (ThrSyscallAbis *self, ThrProgramId id, gint64 number)
{
  const Program *program = &g_array_index (self->programs, Program, id);

  if (id == NO_PROGRAM || (number < THR_SYSCALL_FIRST_SHARED && is_in_doubt (self, program)))
    return NULL;
  return thr_syscall_table_get_name (self->sources[program->source].table, number);
}
