/* The right side of `~` and `=~`: a glob, which must match all of a text, or a regex,
 * which may match anywhere in it. */

#pragma once

#include "core/base/text.h"

typedef struct _ThrTextPattern ThrTextPattern;

/* One thread's memory of recent answers. Most texts are task names, which repeat. */
typedef struct _ThrMatchCache ThrMatchCache;

ThrTextPattern *thr_text_pattern_new_glob (const char *glob);
ThrTextPattern *thr_text_pattern_new_regex (const char *regex, GError **error);
void thr_text_pattern_free (ThrTextPattern *self);

/* @text may be any bytes. @cache must not outlive the patterns that it was used with. */
gboolean thr_text_pattern_matches (const ThrTextPattern *self, ThrText text, ThrMatchCache *cache);

ThrMatchCache *thr_match_cache_new (void);
void thr_match_cache_free (ThrMatchCache *self);
