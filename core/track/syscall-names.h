/* The names of system calls by number, for 64-bit programs. */

#pragma once

#include <glib.h>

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

/* @architecture is as `uname -m` prints it, or NULL. Returns NULL if it is not known. */
const ThrSyscallTable *thr_syscall_table_find (const char *architecture);

/* NULL if @number is not known. */
const char *thr_syscall_table_get_name (const ThrSyscallTable *self, gint64 number);
