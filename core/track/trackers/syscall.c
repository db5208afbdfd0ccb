/* Turns system calls into slices of their thread. A call can be recorded twice, in either
 * order: by name as sys_enter_X, and by number as sys_enter. The named events win. */

#include "core/model/record.h"
#include "core/model/trace.h"
#include "core/track/tracker.h"

#include <glib.h>

/* The names of system calls by number, for 64-bit programs. */

/* Calls added since Linux 5.1 have the same number everywhere, in 32-bit programs too. */
#define THR_SYSCALL_FIRST_SHARED 424

typedef struct
{
  const char *const *names;
  gint64 n_names;

  /* The numbers of execve and execveat. */
  gint64 execs[2];
  gint64 execs_32[2];
  gboolean exec_exits_as_new; /* it returns with the number of the new program's execve */
} ThrSyscallTable;

#define FIRST_SHARED THR_SYSCALL_FIRST_SHARED

/* clang-format off */
static const char *const x86_64_names[] = {
  [0] = "read", "write", "open", "close", "stat", "fstat", "lstat", "poll", "lseek", "mmap", "mprotect",
  [11] = "munmap", "brk", "rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "ioctl", "pread64",
  [18] = "pwrite64", "readv", "writev", "access", "pipe", "select", "sched_yield", "mremap", "msync",
  [27] = "mincore", "madvise", "shmget", "shmat", "shmctl", "dup", "dup2", "pause", "nanosleep",
  [36] = "getitimer", "alarm", "setitimer", "getpid", "sendfile", "socket", "connect", "accept",
  [44] = "sendto", "recvfrom", "sendmsg", "recvmsg", "shutdown", "bind", "listen", "getsockname",
  [52] = "getpeername", "socketpair", "setsockopt", "getsockopt", "clone", "fork", "vfork", "execve",
  [60] = "exit", "wait4", "kill", "uname", "semget", "semop", "semctl", "shmdt", "msgget", "msgsnd",
  [70] = "msgrcv", "msgctl", "fcntl", "flock", "fsync", "fdatasync", "truncate", "ftruncate",
  [78] = "getdents", "getcwd", "chdir", "fchdir", "rename", "mkdir", "rmdir", "creat", "link", "unlink",
  [88] = "symlink", "readlink", "chmod", "fchmod", "chown", "fchown", "lchown", "umask", "gettimeofday",
  [97] = "getrlimit", "getrusage", "sysinfo", "times", "ptrace", "getuid", "syslog", "getgid", "setuid",
  [106] = "setgid", "geteuid", "getegid", "setpgid", "getppid", "getpgrp", "setsid", "setreuid",
  [114] = "setregid", "getgroups", "setgroups", "setresuid", "getresuid", "setresgid", "getresgid",
  [121] = "getpgid", "setfsuid", "setfsgid", "getsid", "capget", "capset", "rt_sigpending",
  [128] = "rt_sigtimedwait", "rt_sigqueueinfo", "rt_sigsuspend", "sigaltstack", "utime", "mknod",
  [134] = "uselib", "personality", "ustat", "statfs", "fstatfs", "sysfs", "getpriority", "setpriority",
  [142] = "sched_setparam", "sched_getparam", "sched_setscheduler", "sched_getscheduler",
  [146] = "sched_get_priority_max", "sched_get_priority_min", "sched_rr_get_interval", "mlock",
  [150] = "munlock", "mlockall", "munlockall", "vhangup", "modify_ldt", "pivot_root", "_sysctl",
  [157] = "prctl", "arch_prctl", "adjtimex", "setrlimit", "chroot", "sync", "acct", "settimeofday",
  [165] = "mount", "umount2", "swapon", "swapoff", "reboot", "sethostname", "setdomainname", "iopl",
  [173] = "ioperm", "create_module", "init_module", "delete_module", "get_kernel_syms", "query_module",
  [179] = "quotactl", "nfsservctl", "getpmsg", "putpmsg", "afs_syscall", "tuxcall", "security",
  [186] = "gettid", "readahead", "setxattr", "lsetxattr", "fsetxattr", "getxattr", "lgetxattr",
  [193] = "fgetxattr", "listxattr", "llistxattr", "flistxattr", "removexattr", "lremovexattr",
  [199] = "fremovexattr", "tkill", "time", "futex", "sched_setaffinity", "sched_getaffinity",
  [205] = "set_thread_area", "io_setup", "io_destroy", "io_getevents", "io_submit", "io_cancel",
  [211] = "get_thread_area", "lookup_dcookie", "epoll_create", "epoll_ctl_old", "epoll_wait_old",
  [216] = "remap_file_pages", "getdents64", "set_tid_address", "restart_syscall", "semtimedop",
  [221] = "fadvise64", "timer_create", "timer_settime", "timer_gettime", "timer_getoverrun",
  [226] = "timer_delete", "clock_settime", "clock_gettime", "clock_getres", "clock_nanosleep",
  [231] = "exit_group", "epoll_wait", "epoll_ctl", "tgkill", "utimes", "vserver", "mbind",
  [238] = "set_mempolicy", "get_mempolicy", "mq_open", "mq_unlink", "mq_timedsend", "mq_timedreceive",
  [244] = "mq_notify", "mq_getsetattr", "kexec_load", "waitid", "add_key", "request_key", "keyctl",
  [251] = "ioprio_set", "ioprio_get", "inotify_init", "inotify_add_watch", "inotify_rm_watch",
  [256] = "migrate_pages", "openat", "mkdirat", "mknodat", "fchownat", "futimesat", "newfstatat",
  [263] = "unlinkat", "renameat", "linkat", "symlinkat", "readlinkat", "fchmodat", "faccessat",
  [270] = "pselect6", "ppoll", "unshare", "set_robust_list", "get_robust_list", "splice", "tee",
  [277] = "sync_file_range", "vmsplice", "move_pages", "utimensat", "epoll_pwait", "signalfd",
  [283] = "timerfd_create", "eventfd", "fallocate", "timerfd_settime", "timerfd_gettime", "accept4",
  [289] = "signalfd4", "eventfd2", "epoll_create1", "dup3", "pipe2", "inotify_init1", "preadv",
  [296] = "pwritev", "rt_tgsigqueueinfo", "perf_event_open", "recvmmsg", "fanotify_init",
  [301] = "fanotify_mark", "prlimit64", "name_to_handle_at", "open_by_handle_at", "clock_adjtime",
  [306] = "syncfs", "sendmmsg", "setns", "getcpu", "process_vm_readv", "process_vm_writev", "kcmp",
  [313] = "finit_module", "sched_setattr", "sched_getattr", "renameat2", "seccomp", "getrandom",
  [319] = "memfd_create", "kexec_file_load", "bpf", "execveat", "userfaultfd", "membarrier", "mlock2",
  [326] = "copy_file_range", "preadv2", "pwritev2", "pkey_mprotect", "pkey_alloc", "pkey_free", "statx",
  [333] = "io_pgetevents", "rseq", "uretprobe", "uprobe",
};

static const char *const arm64_names[] = {
  [0] = "io_setup", "io_destroy", "io_submit", "io_cancel", "io_getevents", "setxattr", "lsetxattr",
  [7] = "fsetxattr", "getxattr", "lgetxattr", "fgetxattr", "listxattr", "llistxattr", "flistxattr",
  [14] = "removexattr", "lremovexattr", "fremovexattr", "getcwd", "lookup_dcookie", "eventfd2",
  [20] = "epoll_create1", "epoll_ctl", "epoll_pwait", "dup", "dup3", "fcntl", "inotify_init1",
  [27] = "inotify_add_watch", "inotify_rm_watch", "ioctl", "ioprio_set", "ioprio_get", "flock",
  [33] = "mknodat", "mkdirat", "unlinkat", "symlinkat", "linkat", "renameat", "umount2", "mount",
  [41] = "pivot_root", "nfsservctl", "statfs", "fstatfs", "truncate", "ftruncate", "fallocate",
  [48] = "faccessat", "chdir", "fchdir", "chroot", "fchmod", "fchmodat", "fchownat", "fchown", "openat",
  [57] = "close", "vhangup", "pipe2", "quotactl", "getdents64", "lseek", "read", "write", "readv",
  [66] = "writev", "pread64", "pwrite64", "preadv", "pwritev", "sendfile", "pselect6", "ppoll",
  [74] = "signalfd4", "vmsplice", "splice", "tee", "readlinkat", "newfstatat", "fstat", "sync", "fsync",
  [83] = "fdatasync", "sync_file_range", "timerfd_create", "timerfd_settime", "timerfd_gettime",
  [88] = "utimensat", "acct", "capget", "capset", "personality", "exit", "exit_group", "waitid",
  [96] = "set_tid_address", "unshare", "futex", "set_robust_list", "get_robust_list", "nanosleep",
  [102] = "getitimer", "setitimer", "kexec_load", "init_module", "delete_module", "timer_create",
  [108] = "timer_gettime", "timer_getoverrun", "timer_settime", "timer_delete", "clock_settime",
  [113] = "clock_gettime", "clock_getres", "clock_nanosleep", "syslog", "ptrace", "sched_setparam",
  [119] = "sched_setscheduler", "sched_getscheduler", "sched_getparam", "sched_setaffinity",
  [123] = "sched_getaffinity", "sched_yield", "sched_get_priority_max", "sched_get_priority_min",
  [127] = "sched_rr_get_interval", "restart_syscall", "kill", "tkill", "tgkill", "sigaltstack",
  [133] = "rt_sigsuspend", "rt_sigaction", "rt_sigprocmask", "rt_sigpending", "rt_sigtimedwait",
  [138] = "rt_sigqueueinfo", "rt_sigreturn", "setpriority", "getpriority", "reboot", "setregid",
  [144] = "setgid", "setreuid", "setuid", "setresuid", "getresuid", "setresgid", "getresgid",
  [151] = "setfsuid", "setfsgid", "times", "setpgid", "getpgid", "getsid", "setsid", "getgroups",
  [159] = "setgroups", "uname", "sethostname", "setdomainname", "getrlimit", "setrlimit", "getrusage",
  [166] = "umask", "prctl", "getcpu", "gettimeofday", "settimeofday", "adjtimex", "getpid", "getppid",
  [174] = "getuid", "geteuid", "getgid", "getegid", "gettid", "sysinfo", "mq_open", "mq_unlink",
  [182] = "mq_timedsend", "mq_timedreceive", "mq_notify", "mq_getsetattr", "msgget", "msgctl", "msgrcv",
  [189] = "msgsnd", "semget", "semctl", "semtimedop", "semop", "shmget", "shmctl", "shmat", "shmdt",
  [198] = "socket", "socketpair", "bind", "listen", "accept", "connect", "getsockname", "getpeername",
  [206] = "sendto", "recvfrom", "setsockopt", "getsockopt", "shutdown", "sendmsg", "recvmsg",
  [213] = "readahead", "brk", "munmap", "mremap", "add_key", "request_key", "keyctl", "clone", "execve",
  [222] = "mmap", "fadvise64", "swapon", "swapoff", "mprotect", "msync", "mlock", "munlock", "mlockall",
  [231] = "munlockall", "mincore", "madvise", "remap_file_pages", "mbind", "get_mempolicy",
  [237] = "set_mempolicy", "migrate_pages", "move_pages", "rt_tgsigqueueinfo", "perf_event_open",
  [242] = "accept4", "recvmmsg",
  [260] = "wait4", "prlimit64", "fanotify_init", "fanotify_mark", "name_to_handle_at",
  [265] = "open_by_handle_at", "clock_adjtime", "syncfs", "setns", "sendmmsg", "process_vm_readv",
  [271] = "process_vm_writev", "kcmp", "finit_module", "sched_setattr", "sched_getattr", "renameat2",
  [277] = "seccomp", "getrandom", "memfd_create", "bpf", "execveat", "userfaultfd", "membarrier",
  [284] = "mlock2", "copy_file_range", "preadv2", "pwritev2", "pkey_mprotect", "pkey_alloc",
  [290] = "pkey_free", "statx", "io_pgetevents", "rseq", "kexec_file_load",
};

static const char *const shared_names[] = {
  [424 - FIRST_SHARED] = "pidfd_send_signal", "io_uring_setup", "io_uring_enter", "io_uring_register",
  [428 - FIRST_SHARED] = "open_tree", "move_mount", "fsopen", "fsconfig", "fsmount", "fspick",
  [434 - FIRST_SHARED] = "pidfd_open", "clone3", "close_range", "openat2", "pidfd_getfd", "faccessat2",
  [440 - FIRST_SHARED] = "process_madvise", "epoll_pwait2", "mount_setattr", "quotactl_fd",
  [444 - FIRST_SHARED] = "landlock_create_ruleset", "landlock_add_rule", "landlock_restrict_self",
  [447 - FIRST_SHARED] = "memfd_secret", "process_mrelease", "futex_waitv", "set_mempolicy_home_node",
  [451 - FIRST_SHARED] = "cachestat", "fchmodat2", "map_shadow_stack", "futex_wake", "futex_wait",
  [456 - FIRST_SHARED] = "futex_requeue", "statmount", "listmount", "lsm_get_self_attr",
  [460 - FIRST_SHARED] = "lsm_set_self_attr", "lsm_list_modules", "mseal", "setxattrat", "getxattrat",
  [465 - FIRST_SHARED] = "listxattrat", "removexattrat", "open_tree_attr", "file_getattr", "file_setattr",
};
/* clang-format on */

/* @architecture is as `uname -m` prints it, or NULL. Returns NULL if it is not known. */
static const ThrSyscallTable *
syscall_table_find (const char *architecture)
{
  static const ThrSyscallTable x86_64 = {
    x86_64_names, G_N_ELEMENTS (x86_64_names), { 59, 322 }, { 11, 358 }, TRUE
  };
  static const ThrSyscallTable arm64 = { arm64_names, G_N_ELEMENTS (arm64_names), { 221, 281 }, { 11, 387 } };

  if (g_strcmp0 (architecture, "x86_64") == 0)
    return &x86_64;
  if (g_strcmp0 (architecture, "aarch64") == 0 || g_strcmp0 (architecture, "arm64") == 0)
    return &arm64;
  return NULL;
}

/* NULL if @number is not known. */
static const char *
syscall_table_get_name (const ThrSyscallTable *self, gint64 number)
{
  if (number >= 0 && number < self->n_names)
    return self->names[number];
  if (number >= FIRST_SHARED && number - FIRST_SHARED < (gint64) G_N_ELEMENTS (shared_names))
    return shared_names[number - FIRST_SHARED];
  return NULL;
}

/* Whether a system call's number is that of the 64-bit table. A 32-bit program on a 64-bit kernel
 * has other numbers, and no event says which a call has, so this weighs what the events do show.
 *
 * The evidence is kept for each program: what one execve started. A fork and the threads of a
 * process share theirs. Events are given in order. */

typedef struct _ThrSyscallAbis ThrSyscallAbis;
typedef guint32 ThrProgramId;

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

static ThrSyscallAbis *
syscall_abis_new (ThrTrace *trace)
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
        syscall_table_find (((const ThrSource *) g_ptr_array_index (trace->sources, i))->architecture);
  find_named_events (self);
  return self;
}

static void
syscall_abis_free (ThrSyscallAbis *self)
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

/* Each takes the entry of such an event: a birth, sched_process_exec, sys_enter_X and sys_exit. */
static void
syscall_abis_note_birth (ThrSyscallAbis *self, ThrEntryId entry)
{
  ThrTaskId parent = thr_trace_get_entry_task_id (self->trace, entry);
  ThrTaskId child = thr_trace_get_entry_subject (self->trace, entry);

  if (child == THR_TASK_NONE || self->trace->tasks[parent].pid == THR_PID_UNKNOWN)
    return;

  get_program (self, parent);
  self->threads[child].program = self->threads[parent].program;
}

static void
syscall_abis_note_exec (ThrSyscallAbis *self, ThrEntryId entry)
{
  ThrTaskId task = thr_trace_get_entry_task_id (self->trace, entry);

  replace_program (self, task);
  self->threads[task].has_executed = TRUE;
}

/* The kernel logs these events only for 64-bit calls. */
static void
syscall_abis_note_named_enter (ThrSyscallAbis *self, ThrEntryId entry)
{
  add_sign (get_program (self, thr_trace_get_entry_task_id (self->trace, entry)), SIGN_IS_64);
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

static void
syscall_abis_note_exit (ThrSyscallAbis *self, ThrEntryId entry)
{
  ThrTaskId task = thr_trace_get_entry_task_id (self->trace, entry);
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
          ? source->has_named_events[number] || syscall_table_get_name (source->table, number) == NULL
          : number >> 8 == ARM_PRIVATE_CALLS >> 8)
    add_sign (program, SIGN_MAY_BE_32);

  if (args.kind == THR_VALUE_STRING)
    judge_printed_arguments (program, args.as_string);
  for (guint32 i = 0; args.kind == THR_VALUE_ARRAY && i < args.as_array.length; i++)
    add_sign (program, judge_argument (thr_value_get_element (&args, i).as_unsigned));
}

/* For a sys_enter, whose arguments are in the field @args, which may be NULL. Returns its caller. */
static ThrProgramId
syscall_abis_note_enter (ThrSyscallAbis *self, const ThrRecord *record, gint64 number, const ThrField *args)
{
  ThrTaskId task = thr_trace_get_entry_task_id (self->trace, record->entry);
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

/* Whether no later event can change the names of its calls. */
static gboolean
syscall_abis_is_settled (const ThrSyscallAbis *self, ThrProgramId id)
{
  return id == NO_PROGRAM || g_array_index (self->programs, Program, id).sign >= SIGN_IS_64;
}

/* By the evidence so far. NULL if the call must keep its @number. */
static const char *
syscall_abis_get_name (ThrSyscallAbis *self, ThrProgramId id, gint64 number)
{
  const Program *program = &g_array_index (self->programs, Program, id);

  if (id == NO_PROGRAM || (number < THR_SYSCALL_FIRST_SHARED && is_in_doubt (self, program)))
    return NULL;
  return syscall_table_get_name (self->sources[program->source].table, number);
}

enum
{
  FIELD_NUMBER,
  FIELD_ARGUMENTS,
};

typedef enum
{
  FORM_RAW = 1 << 0,
  FORM_NAMED = 1 << 1,
} Form;

/* A thread's last call. */
typedef struct
{
  gint64 number;
  guint8 entered; /* the Forms in which it has */
  guint8 exited;
} Call;

/* A call that was named before its program had shown its width. */
typedef struct
{
  ThrSliceBuilder *slices;
  ThrEntryId entry;
  ThrProgramId program;
  gint64 number;
} EarlyCall;

typedef struct
{
  ThrTracker parent;
  Call *calls; /* by slot */
  ThrSyscallAbis *abis;
  GArray *early_calls; /* EarlyCall */
} SyscallTracker;

static Call *
get_call (ThrTracker *self, const ThrEvent *event)
{
  return &((SyscallTracker *) self)->calls[thr_tracker_get_slot (self, event->entry)];
}

static ThrSyscallAbis *
get_abis (ThrTracker *self)
{
  return ((SyscallTracker *) self)->abis;
}

static guint32
get_raw_name_id (ThrTracker *self, ThrProgramId program, gint64 number)
{
  const char *name = syscall_abis_get_name (get_abis (self), program, number);

  return thr_tracker_get_name_id (self, name != NULL ? thr_text_from_string (name)
                                                     : thr_tracker_format_numbered (self, "syscall", number));
}

static guint32
get_own_name_id (ThrTracker *self, const ThrEvent *event, const char *prefix)
{
  return thr_tracker_get_name_id (self, thr_text_from_string (event->type->name + strlen (prefix)));
}

static gboolean
is_twin (const Call *call, Form form, gint64 number)
{
  return !(call->entered & form)
         && (call->number == number || call->number == THR_NUMBER_UNKNOWN || number == THR_NUMBER_UNKNOWN);
}

/* Returns FALSE if the event is the twin of the open call, and so begins none. */
static gboolean
begin_call (ThrTracker *self, ThrSliceBuilder *slices, const ThrEvent *event, Form form, gint64 number)
{
  Call *call = get_call (self, event);

  if (thr_slice_builder_get_depth (slices) > 0 && is_twin (call, form, number))
    {
      call->entered |= form;
      return FALSE;
    }

  *call = (Call){ .number = number, .entered = form };
  thr_slice_builder_cut (slices, 0, slices->last_entry);
  return TRUE;
}

static void
on_raw_enter (ThrTracker *self, const ThrEvent *event)
{
  ThrSliceBuilder *slices = thr_tracker_get_slices (self, &thr_syscall_track, event->entry);
  gint64 number = thr_event_get_int (event, FIELD_NUMBER, THR_NUMBER_UNKNOWN);
  ThrProgramId program =
      syscall_abis_note_enter (get_abis (self), event->record, number, event->fields[FIELD_ARGUMENTS]);
  EarlyCall call = { slices, event->entry, program, number };

  if (!begin_call (self, slices, event, FORM_RAW, number))
    return;

  thr_slice_builder_push (slices, get_raw_name_id (self, program, number), event->entry);
  if (!syscall_abis_is_settled (get_abis (self), program))
    g_array_append_val (((SyscallTracker *) self)->early_calls, call);
}

static void
on_named_enter (ThrTracker *self, const ThrEvent *event)
{
  ThrSliceBuilder *slices = thr_tracker_get_slices (self, &thr_syscall_track, event->entry);
  guint32 name_id = get_own_name_id (self, event, "sys_enter_");

  syscall_abis_note_named_enter (get_abis (self), event->entry);
  if (begin_call (self, slices, event, FORM_NAMED,
                  thr_event_get_int (event, FIELD_NUMBER, THR_NUMBER_UNKNOWN)))
    thr_slice_builder_push (slices, name_id, event->entry);
  else
    thr_slice_builder_restart (slices, 0, name_id, event->entry);
}

/* Its number does not tell which call ends: after rt_sigreturn it is -1. */
static void
on_raw_exit (ThrTracker *self, const ThrEvent *event)
{
  ThrSliceBuilder *slices = thr_tracker_get_slices (self, &thr_syscall_track, event->entry);
  Call *call = get_call (self, event);

  syscall_abis_note_exit (get_abis (self), event->entry);
  if (thr_slice_builder_get_depth (slices) == 0)
    *call = (Call){ 0 };
  call->exited |= FORM_RAW;
  thr_slice_builder_pop (slices, event->entry);
}

static void
on_named_exit (ThrTracker *self, const ThrEvent *event)
{
  ThrSliceBuilder *slices = thr_tracker_get_slices (self, &thr_syscall_track, event->entry);
  Call *call = get_call (self, event);

  if (!(call->entered & FORM_NAMED))
    thr_slice_builder_pop (slices, event->entry);
  else if (thr_slice_builder_get_last (slices, 0)->name_id != get_own_name_id (self, event, "sys_exit_"))
    thr_slice_builder_cut (slices, 0, slices->last_entry);
  else if (call->exited == FORM_RAW)
    thr_slice_builder_close (slices, 0, THR_SLICE_CLOSED, event->entry);
  else
    thr_slice_builder_pop (slices, event->entry);

  *call = (Call){ 0 };
}

static void
on_birth (ThrTracker *self, const ThrEvent *event)
{
  syscall_abis_note_birth (get_abis (self), event->entry);
}

static void
on_exec (ThrTracker *self, const ThrEvent *event)
{
  syscall_abis_note_exec (get_abis (self), event->entry);
}

static void
start (ThrTracker *tracker)
{
  SyscallTracker *self = (SyscallTracker *) tracker;

  self->calls = g_new0 (Call, thr_tracker_count_slots (tracker));
  self->abis = syscall_abis_new (tracker->trace);
  self->early_calls = g_array_new (FALSE, FALSE, sizeof (EarlyCall));
}

static void
finish (ThrTracker *tracker)
{
  SyscallTracker *self = (SyscallTracker *) tracker;

  for (guint i = 0; i < self->early_calls->len; i++)
    {
      const EarlyCall *call = &g_array_index (self->early_calls, EarlyCall, i);

      thr_slice_builder_rename (call->slices, 0, call->entry,
                                get_raw_name_id (tracker, call->program, call->number));
    }

  g_free (self->calls);
  syscall_abis_free (self->abis);
  g_array_unref (self->early_calls);
}

static const ThrSubscription subscriptions[] = {
  { "sys_enter", on_raw_enter, { "id", "args" } },
  { "sys_exit", on_raw_exit },
  { "sys_enter_*", on_named_enter, { "__syscall_nr" } },
  { "sys_exit_*", on_named_exit },
  { "task_newtask", on_birth },
  { "sched_process_fork", on_birth },
  { "sched_process_exec", on_exec },
  { NULL },
};

const ThrTrackerClass thr_syscall_tracker = { THR_TRACKS_SYSCALLS, subscriptions, sizeof (SyscallTracker),
                                              start, finish };
