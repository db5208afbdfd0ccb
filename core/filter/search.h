/* Finds the entries that have some text in a column, in any letter case, on all cores. The text
 * tested is that of thr_column_append_text(), which is what the list shows. */

#pragma once

#include "core/access/column.h"
#include "core/filter/visibility.h"

typedef enum
{
  THR_SEARCH_CONTAINS,
  THR_SEARCH_EQUALS,
  THR_SEARCH_REGEX,
  THR_SEARCH_LACKS, /* none of the columns contains it */
} ThrSearchMode;

typedef struct _ThrSearch ThrSearch;

/* The columns that a search looks in unless told otherwise: task, event and info. */
GPtrArray *thr_search_new_default_columns (ThrTrace *trace, ThrColumnKind event_column);

/* Takes a reference to @columns, which are of one trace, and reorders them.
 * Fails with THR_ERROR_USAGE for a bad regex. */
ThrSearch *thr_search_new (const char *text, ThrSearchMode mode, GPtrArray *columns, GError **error);
ThrSearch *thr_search_ref (ThrSearch *self);
void thr_search_unref (ThrSearch *self);

gboolean thr_search_looks_in (const ThrSearch *self, const ThrColumn *column);

/* Whether it looks in all of @columns, and in no other. */
gboolean thr_search_has_columns (const ThrSearch *self, const GPtrArray *columns);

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
