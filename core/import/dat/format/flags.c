/* Spells common_flags and common_preempt_count as the kernel does. */

#include "core/import/dat/format/flags.h"

enum
{
  FLAGS_OFFSET = 2,
  PREEMPT_COUNT_OFFSET = 3,
};

enum
{
  IRQS_OFF = 0x01,
  NEED_RESCHED_LAZY = 0x02,
  NEED_RESCHED = 0x04,
  HARDIRQ = 0x08,
  SOFTIRQ = 0x10,
  PREEMPT_RESCHED = 0x20,
  NMI = 0x40,
  BOTTOM_HALVES_OFF = 0x80,
};

/* The letter whose position has one bit for each of three flags, lowest first. */
static char
choose_letter (const char *letters, guint flags, guint first, guint second, guint third)
{
  return letters[(flags & first ? 1 : 0) | (flags & second ? 2 : 0) | (flags & third ? 4 : 0)];
}

void
thr_dat_append_flags (const ThrRecord *record, GString *string)
{
  static const char depths[] = ".123456789abcdef";
  guint flags;
  char *column;

  if (record->size <= PREEMPT_COUNT_OFFSET)
    return;

  flags = record->data[FLAGS_OFFSET];
  column = thr_string_extend (string, 5);
  column[0] = choose_letter (".dbD", flags, IRQS_OFF, BOTTOM_HALVES_OFF, 0);
  column[1] = choose_letter (".npNlbLB", flags, NEED_RESCHED, PREEMPT_RESCHED, NEED_RESCHED_LAZY);
  column[2] = choose_letter (".hsHzZzZ", flags, HARDIRQ, SOFTIRQ, NMI);
  column[3] = depths[record->data[PREEMPT_COUNT_OFFSET] & 0xf];
  column[4] = depths[record->data[PREEMPT_COUNT_OFFSET] >> 4];
}

ThrContext
thr_dat_get_context (const ThrRecord *record)
{
  return record->size > FLAGS_OFFSET ? thr_context_from_flags (record->data[FLAGS_OFFSET])
                                     : THR_CONTEXT_UNKNOWN;
}
