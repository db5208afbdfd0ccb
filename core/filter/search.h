/* Finds the entries whose text matches, in any letter case, on all cores. */

#pragma once

#include "core/base/bitmap.h"
#include "core/base/parallel.h"
#include "core/filter/visibility.h"
#include "core/model/trace.h"

/* Which of an entry's texts to look in. */
typedef enum
{
  THR_SEARCH_TASK = 1 << 0,
  THR_SEARCH_EVENT = 1 << 1,
  THR_SEARCH_INFO = 1 << 2,
  THR_SEARCH_TIME = 1 << 3,
  THR_SEARCH_CPU = 1 << 4,
  THR_SEARCH_PID = 1 << 5,
  THR_SEARCH_FLAGS = 1 << 6,
  THR_SEARCH_NUMBER = 1 << 7,
  THR_SEARCH_BUFFER = 1 << 8,
  THR_SEARCH_FILE = 1 << 9, /* its name without the directory, if there are several */

  THR_SEARCH_WORDS = THR_SEARCH_TASK | THR_SEARCH_EVENT | THR_SEARCH_INFO,
  THR_SEARCH_ALL = (1 << 10) - 1,
} ThrSearchColumns;

typedef enum
{
  THR_SEARCH_CONTAINS,
  THR_SEARCH_EQUALS,
  THR_SEARCH_REGEX,
  THR_SEARCH_LACKS, /* none of the columns contains it */
} ThrSearchMode;

typedef struct _ThrSearch ThrSearch;

/* Fails with THR_ERROR_USAGE for a bad regex. */
ThrSearch *thr_search_new (const char *text, ThrSearchMode mode, ThrSearchColumns columns, GError **error);
ThrSearch *thr_search_ref (ThrSearch *self);
void thr_search_unref (ThrSearch *self);

/* Makes it look in the field @name too (see named-field.h). Call this before it is shared. */
void thr_search_add_field (ThrSearch *self, const char *name);

/* Whether it looks in any of @columns, or in @field, which may be NULL. */
gboolean thr_search_looks_in (const ThrSearch *self, ThrSearchColumns columns, const char *field);

/* For highlighting: the first part of @text at or after @from that matches and is not empty.
 * @text is valid UTF-8. It gives up early on a regex that is slow. */
gboolean thr_search_locate (const ThrSearch *self, const char *text, int from, int *start, int *end);

/* Returns the matches among @entries, or among all if that is NULL. It blocks. */
ThrBitmap *thr_search_run (const ThrSearch *self,
                           ThrTrace *trace,
                           const ThrBitmap *entries,
                           ThrProgress *progress,
                           GCancellable *cancellable,
                           GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrSearch, thr_search_unref)

/* The listed entries that a search finds. It never changes. */

typedef struct
{
  ThrSearch *search;
  ThrBitmap *listed; /* the matches that have a row; indexed */

  /* Under this filter and earlier ones, so that no entry is tried twice. */
  ThrBitmap *tried, *found;
} ThrMatches;

/* Blocks. @earlier is NULL, or the matches of the same search in the same trace. */
ThrMatches *thr_matches_new (ThrSearch *search,
                             const ThrVisibility *visibility,
                             const ThrMatches *earlier,
                             ThrProgress *progress,
                             GCancellable *cancellable,
                             GError **error);
ThrMatches *thr_matches_ref (ThrMatches *self);
void thr_matches_unref (ThrMatches *self);

/* The first match after @entry or, if @direction is negative, the last before it. It wraps
 * around, and starts at an end for THR_ENTRY_NONE. Without matches it gives THR_ENTRY_NONE. */
ThrEntryId thr_matches_step (const ThrMatches *self, ThrEntryId entry, int direction);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrMatches, thr_matches_unref)
