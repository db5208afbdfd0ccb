/* Finds rows for slices that are given in the order of their starts. */

#pragma once

#include "core/base/timestamp.h"

/* Start from all zeros. */
typedef struct
{
  GArray *ends;  /* ThrTime: until when each row is taken */
  guint32 reach; /* where the next search goes on */
} ThrRowFinder;

void thr_row_finder_clear (ThrRowFinder *self);

/* The row below the innermost slice that holds this one. If another that does not is in the way, the first
 * free one below that. Of slices that start together, the longer comes first. */
guint32 thr_row_finder_nest (ThrRowFinder *self, ThrTime start, ThrTime end);

/* The first of @height rows in a row that are free. Among thousands, some that are may be overlooked. */
guint32 thr_row_finder_fit (ThrRowFinder *self, ThrTime start, ThrTime end, guint32 height);
