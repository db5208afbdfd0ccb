/* What the details panel says of an entry, as names and values in sections. */

#pragma once

#include "core/model/record.h"
#include "core/model/trace.h"

typedef enum
{
  THR_FACTS_EVENT,
  THR_FACTS_FIELDS,
  THR_FACTS_MARKER,
  THR_FACTS_STACK,
  THR_FACTS_TASK,
  THR_N_FACT_SECTIONS
} ThrFactSection;

typedef struct
{
  ThrFactSection section;
  char *name, *value; /* printable */

  /* For a field of the event or of its marker; otherwise NULL and THR_VALUE_NONE. */
  char *field; /* its name as the trace has it */
  ThrValueKind kind;
} ThrFact;

/* An array of ThrFact, ordered by section. */
GArray *thr_entry_facts_collect (ThrTrace *trace, ThrEntryId entry);
