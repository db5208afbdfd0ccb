/* Decides which types an expression is about. */

#include "core/filter/expression/event-pattern.h"

#include "core/base/text.h"
#include "core/filter/expression/syntax.h"

#include <glib/gi18n.h>

gssize
thr_event_patterns_find_end (const char *text)
{
  gsize end = strcspn (text, ":\"'`");

  return text[end] == ':' ? (gssize) end : -1;
}

static void
pattern_clear (gpointer data)
{
  ThrEventPattern *self = data;

  g_free (self->text);
  g_clear_pointer (&self->system, g_regex_unref);
  g_clear_pointer (&self->name, g_regex_unref);
}

/* A lone star beside a regex, as in a glob, means anything. */
static GRegex *
compile_anchored (const char *regex)
{
  g_autofree char *anchored = g_strdup_printf ("^(?:%s)$", g_str_equal (regex, "*") ? ".*" : regex);

  return g_regex_new (anchored, 0, 0, NULL);
}

static gboolean
compile (ThrEventPattern *self)
{
  g_auto (GStrv) parts = g_strsplit (self->text, "/", 2);

  if (parts[1] != NULL && (self->system = compile_anchored (parts[0])) == NULL)
    return FALSE;
  self->name = compile_anchored (parts[1] != NULL ? parts[1] : parts[0]);
  return self->name != NULL;
}

static gboolean
add_pattern (GArray *patterns, const char *text, gsize start, gsize end, GArray *faults)
{
  ThrEventPattern *self;

  while (start < end && g_ascii_isspace (text[start]))
    start++;
  while (start < end && g_ascii_isspace (text[end - 1]))
    end--;
  if (start == end)
    return thr_fail_syntax (faults, start, end, _ ("The name of an event is missing here"));

  g_array_set_size (patterns, patterns->len + 1);
  self = &g_array_index (patterns, ThrEventPattern, patterns->len - 1);
  *self = (ThrEventPattern){ g_utf8_make_valid (text + start, (gssize) (end - start)), start, end };

  if (strstr (self->text, ".*") != NULL && !compile (self))
    return thr_fail_syntax (faults, start, end, _ ("“%s” is not a valid regular expression"), self->text);
  return TRUE;
}

GArray *
thr_event_patterns_parse (const char *text, gsize length, GArray *faults)
{
  g_autoptr (GArray) patterns = g_array_new (FALSE, TRUE, sizeof (ThrEventPattern));

  g_array_set_clear_func (patterns, pattern_clear);
  for (gsize start = 0, end = 0; end <= length; end++)
    if (end == length || text[end] == ',')
      {
        if (!add_pattern (patterns, text, start, end, faults))
          return NULL;
        start = end + 1;
      }
  return g_steal_pointer (&patterns);
}

static gboolean
regex_matches (const ThrEventPattern *self, const ThrEventType *type)
{
  gboolean name_matches = g_regex_match (self->name, type->name, 0, NULL);

  /* As with globs: where the input gives no system, a name is enough, but a wildcard is not. */
  if (type->system == NULL)
    return name_matches && (self->system == NULL || !g_regex_match (self->name, "", 0, NULL));
  if (self->system != NULL)
    return name_matches && g_regex_match (self->system, type->system, 0, NULL);
  return name_matches || g_regex_match (self->name, type->system, 0, NULL);
}

gboolean
thr_event_pattern_matches (const ThrEventPattern *self, const ThrEventType *type)
{
  if (self->name == NULL)
    return thr_event_type_matches (type, self->text);
  return regex_matches (self, type) || (type->recorded_as != type && regex_matches (self, type->recorded_as));
}

/* What would mean something else becomes a wildcard. */
static void
append_glob (GString *string, const char *name)
{
  for (; *name != '\0'; name++)
    g_string_append_c (string, strchr (":,/\"'`\\*[ ", *name) != NULL ? '?' : *name);
}

void
thr_event_pattern_append (GString *string, const ThrEventType *type, gboolean with_system)
{
  if (with_system && type->system != NULL)
    {
      append_glob (string, type->system);
      g_string_append_c (string, '/');
    }
  append_glob (string, type->name);
}
