/* The state in which sched_switch leaves a task, whatever way the input spells it. */

#pragma once

#include "core/base/text.h"

typedef enum
{
  THR_LEAVE_UNKNOWN,
  THR_LEAVE_RUNNABLE,  /* R */
  THR_LEAVE_PREEMPTED, /* R+ */
  THR_LEAVE_SLEEPING,  /* S, and the idle and parked kernel threads I and P */
  THR_LEAVE_BLOCKED,   /* D */
  THR_LEAVE_STOPPED,   /* T, t */
  THR_LEAVE_DEAD,      /* X, Z, x */
} ThrLeaveState;

/* The letter for each bit of prev_state, lowest first, with '+' for preemption. */
#define THR_STATE_LETTERS_SINCE_4_14 "SDTtXZPI+"
#define THR_STATE_LETTERS_SINCE_4_8 "SDTtXZxKWPNn+"
#define THR_STATE_LETTERS_BEFORE_4_8 "SDTtXZxKWPN+"

/* From text such as "R+" or "D|K". */
ThrLeaveState thr_leave_state_from_letters (ThrText letters);
ThrLeaveState thr_leave_state_from_bits (guint64 bits, const char *bit_letters);

/* Spells @bits as the kernel does. */
void thr_state_append_letters (GString *string, guint64 bits, const char *bit_letters);
