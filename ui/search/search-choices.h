/* Where and how to search, by the names that the actions win.search-column and
 * win.search-mode use. A field column is "field:NAME". */

#pragma once

#include "core/query/search.h"
#include "ui/list/list-options.h"

#define THR_DEFAULT_SEARCH_COLUMN "words"
#define THR_DEFAULT_SEARCH_MODE "contains"

gboolean thr_search_column_is_valid (const char *column, ThrListOptions *options);
gboolean thr_search_mode_is_valid (const char *mode);

GMenu *thr_search_choices_new_menu (ThrListOptions *options);

/* These take valid names. The description is "Info · Regex", and empty for the defaults. */
char *thr_search_choices_describe (const char *column, const char *mode);
ThrSearch *thr_search_choices_new_search (const char *text,
                                          const char *column,
                                          const char *mode,
                                          ThrListOptions *options,
                                          GError **error);
