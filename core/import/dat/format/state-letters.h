/* Learns what the bits of sched_switch's prev_state mean, which differs between kernels. */

#pragma once

#include "core/import/dat/format/formatter.h"

/* @formatter is that of @sched_switch. Leaves @letters alone if it names no state. */
void thr_state_letters_find (const ThrFormatter *formatter,
                             const ThrEventType *sched_switch,
                             ThrKernel *kernel,
                             char letters[33]);
