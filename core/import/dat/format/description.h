/* Reads the text with which the kernel describes an event:
 *
 *   name: cpu_idle
 *   ID: 410
 *   format:
 *           field:u32 state;  offset:8;  size:4;  signed:0;
 *
 *   print fmt: "state=%lu", (unsigned long)REC->state
 */

#pragma once

#include "core/import/dat/format/kernel.h"

/* The parts of a description, which they borrow from. */
typedef struct
{
  ThrText name;
  guint id;
  ThrText fields;
  ThrText print_format; /* empty if there is none */
} ThrDescription;

/* Returns FALSE if @text has no name or id. */
gboolean thr_description_split (ThrText text, ThrDescription *description);

/* Adds every field that is well formed, and not a common_ one, to @type. */
void thr_description_add_fields (const ThrDescription *self, const ThrKernel *kernel, ThrEventType *type);
