/* Gives each distinct text one small id and one lasting copy. Not thread-safe
 * while it is being added to. */

#pragma once

#include "core/base/text.h"

#define THR_STRING_NONE G_MAXUINT32

typedef struct _ThrStringPool ThrStringPool;

ThrStringPool *thr_string_pool_new (void);
ThrStringPool *thr_string_pool_ref (ThrStringPool *self);
void thr_string_pool_unref (ThrStringPool *self);

/* Ids count up from 0 in order of first use. */
guint32 thr_string_pool_intern (ThrStringPool *self, ThrText text);

/* THR_STRING_NONE if @text was never interned. */
guint32 thr_string_pool_find (const ThrStringPool *self, ThrText text);

/* The copy is also NUL-terminated, and lasts as long as the pool. */
ThrText thr_string_pool_get (const ThrStringPool *self, guint32 id);
guint32 thr_string_pool_count (const ThrStringPool *self);

/* Frees what only interning and finding need. */
void thr_string_pool_seal (ThrStringPool *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrStringPool, thr_string_pool_unref)
