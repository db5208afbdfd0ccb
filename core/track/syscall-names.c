/* System call numbers, as each architecture's <asm/unistd.h> defines them. */

#include "core/track/syscall-names.h"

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

const ThrSyscallTable *
thr_syscall_table_find (const char *architecture)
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

const char *
thr_syscall_table_get_name (const ThrSyscallTable *self, gint64 number)
{
  if (number >= 0 && number < self->n_names)
    return self->names[number];
  if (number >= FIRST_SHARED && number - FIRST_SHARED < (gint64) G_N_ELEMENTS (shared_names))
    return shared_names[number - FIRST_SHARED];
  return NULL;
}
