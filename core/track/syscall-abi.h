/* Whether a system call's number is that of the 64-bit table. A 32-bit program on a 64-bit kernel
 * has other numbers, and no event says which a call has, so this weighs what the events do show.
 *
 * The evidence is kept for each program: what one execve started. A fork and the threads of a
 * process share theirs. Events are given in order. */

#pragma once

#include "core/model/record.h"
#include "core/model/trace.h"

typedef struct _ThrSyscallAbis ThrSyscallAbis;
typedef guint32 ThrProgramId;

ThrSyscallAbis *thr_syscall_abis_new (ThrTrace *trace);
void thr_syscall_abis_free (ThrSyscallAbis *self);

/* Each takes the entry of such an event: a birth, sched_process_exec, sys_enter_X and sys_exit. */
void thr_syscall_abis_note_birth (ThrSyscallAbis *self, ThrEntryId entry);
void thr_syscall_abis_note_exec (ThrSyscallAbis *self, ThrEntryId entry);
void thr_syscall_abis_note_named_enter (ThrSyscallAbis *self, ThrEntryId entry);
void thr_syscall_abis_note_exit (ThrSyscallAbis *self, ThrEntryId entry);

/* For a sys_enter, whose arguments are in the field @args, which may be NULL. Returns its caller. */
ThrProgramId thr_syscall_abis_note_enter (ThrSyscallAbis *self,
                                          const ThrRecord *record,
                                          gint64 number,
                                          const ThrField *args);

/* Whether no later event can change the names of its calls. */
gboolean thr_syscall_abis_is_settled (const ThrSyscallAbis *self, ThrProgramId id);

/* By the evidence so far. NULL if the call must keep its @number. */
const char *thr_syscall_abis_get_name (ThrSyscallAbis *self, ThrProgramId id, gint64 number);
