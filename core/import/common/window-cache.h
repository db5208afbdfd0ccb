/* Fetches the text of entries again after loading, for one thread. It follows several
 * places in a file at once, since time order need not be file order. */

#pragma once

#include "core/import/common/range.h"

typedef struct _ThrWindowCache ThrWindowCache;

/* @input is borrowed. */
ThrWindowCache *thr_window_cache_new (ThrInput *input);
void thr_window_cache_free (ThrWindowCache *self);

/* @text lasts until the next call. Returns FALSE if the file has lost those bytes. */
gboolean thr_window_cache_read (ThrWindowCache *self, guint64 offset, gsize length, ThrText *text);
