/* Converts between the bits, the letters and the meaning of a state. */

#include "core/model/task-state.h"

#define PREEMPTED '+'

ThrLeaveState
thr_leave_state_from_letters (ThrText letters)
{
  if (letters.length == 0)
    return THR_LEAVE_UNKNOWN;

  /* Old kernels add the mark of preemption to any state; the task stays runnable. */
  if (letters.data[letters.length - 1] == PREEMPTED)
    return THR_LEAVE_PREEMPTED;

  switch (letters.data[0])
    {
    case 'R':
    case 'W':
      return THR_LEAVE_RUNNABLE;
    case 'S':
    case 'I':
    case 'P':
      return THR_LEAVE_SLEEPING;
    case 'D':
      /* With "no load" it is what newer kernels call I. */
      return memchr (letters.data, 'N', letters.length) != NULL ? THR_LEAVE_SLEEPING : THR_LEAVE_BLOCKED;
    case 'T':
    case 't':
      return THR_LEAVE_STOPPED;
    case 'X':
    case 'Z':
    case 'x':
      return THR_LEAVE_DEAD;
    default:
      return THR_LEAVE_UNKNOWN;
    }
}

/* Returns the length. Bits that have no letter are left out. */
static gsize
spell (guint64 bits, const char *bit_letters, char letters[static 2 * 32 + 2])
{
  gboolean preempted = FALSE;
  gsize length = 0;

  for (guint bit = 0; bit < 32 && bit_letters[bit] != '\0' && bits >> bit != 0; bit++)
    {
      if (!((bits >> bit) & 1))
        continue;

      preempted |= bit_letters[bit] == PREEMPTED;
      if (!g_ascii_isalpha (bit_letters[bit]))
        continue;
      if (length > 0)
        letters[length++] = '|';
      letters[length++] = bit_letters[bit];
    }

  if (length == 0)
    letters[length++] = bits == 0 || preempted ? 'R' : '?';
  if (preempted)
    letters[length++] = PREEMPTED;
  return length;
}

ThrLeaveState
thr_leave_state_from_bits (guint64 bits, const char *bit_letters)
{
  char letters[2 * 32 + 2];

  return thr_leave_state_from_letters ((ThrText){ letters, spell (bits, bit_letters, letters) });
}

void
thr_state_append_letters (GString *string, guint64 bits, const char *bit_letters)
{
  char letters[2 * 32 + 2];

  thr_string_append (string, (ThrText){ letters, spell (bits, bit_letters, letters) });
}
