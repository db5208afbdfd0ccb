/* The text of a trace_printk() call, which the kernel records as a format and packed arguments. */

#pragma once

#include "core/import/dat/format/kernel.h"

/* Appends as much as @arguments has values for, and returns whether that was all. */
gboolean thr_printk_append (ThrKernel *kernel, ThrText format, ThrReader arguments, GString *string);
