/* Matches globs and regexes, and remembers the answers. */

#include "core/query/expression/text-pattern.h"

#include "core/base/glob.h"

#define N_ANSWERS 2048
#define MAX_REMEMBERED_BYTES 54

struct _ThrTextPattern
{
  char *glob;
  GRegex *regex;
};

typedef struct
{
  const ThrTextPattern *pattern;
  guint8 matches;
  guint8 length;
  char text[MAX_REMEMBERED_BYTES];
} Answer;

struct _ThrMatchCache
{
  GString *subject;
  Answer answers[N_ANSWERS];
};

ThrTextPattern *
thr_text_pattern_new_glob (const char *glob)
{
  ThrTextPattern *self = g_new0 (ThrTextPattern, 1);

  self->glob = g_strdup (glob);
  return self;
}

ThrTextPattern *
thr_text_pattern_new_regex (const char *regex, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (regex, -1);
  ThrTextPattern self = { .regex = g_regex_new (valid, 0, 0, error) };

  return self.regex != NULL ? g_memdup2 (&self, sizeof self) : NULL;
}

void
thr_text_pattern_free (ThrTextPattern *self)
{
  g_free (self->glob);
  g_clear_pointer (&self->regex, g_regex_unref);
  g_free (self);
}

static gboolean
match (const ThrTextPattern *self, ThrText text, GString *subject)
{
  g_autofree char *valid = NULL;

  thr_string_append (g_string_truncate (subject, 0), text);
  if (self->glob != NULL)
    return thr_glob_matches (self->glob, subject->str);

  if (!g_utf8_validate_len (subject->str, subject->len, NULL))
    valid = g_utf8_make_valid (subject->str, (gssize) subject->len);
  return g_regex_match (self->regex, valid != NULL ? valid : subject->str, 0, NULL);
}

gboolean
thr_text_pattern_matches (const ThrTextPattern *self, ThrText text, ThrMatchCache *cache)
{
  Answer *answer;

  if (text.length > MAX_REMEMBERED_BYTES)
    return match (self, text, cache->subject);

  answer = &cache->answers[(thr_text_hash (text) + GPOINTER_TO_SIZE (self) / sizeof *self) % N_ANSWERS];
  if (answer->pattern != self || !thr_text_equal (text, (ThrText){ answer->text, answer->length }))
    {
      *answer = (Answer){ self, match (self, text, cache->subject), text.length };
      memcpy (answer->text, cache->subject->str, text.length);
    }
  return answer->matches;
}

ThrMatchCache *
thr_match_cache_new (void)
{
  ThrMatchCache *self = g_new0 (ThrMatchCache, 1);

  self->subject = g_string_new (NULL);
  return self;
}

void
thr_match_cache_free (ThrMatchCache *self)
{
  g_string_free (self->subject, TRUE);
  g_free (self);
}
