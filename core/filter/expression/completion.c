/* Finds the word under the cursor, and the events or fields that contain it. */

#include "core/filter/expression/completion.h"

#include "core/access/column.h"
#include "core/base/hash.h"
#include "core/filter/expression/syntax.h"

#include <glib/gi18n.h>

typedef struct
{
  ThrCompletion *result;
  char *typed;
  guint n_leading; /* suggestions that start with `typed` */
  GHashTable *seen;
} Completer;

/* Not strcasestr(), for which "I" is no capital "i" in Turkish. */
static const char *
find_typed (const char *name, const char *typed)
{
  gsize length = strlen (typed);

  for (; g_ascii_strncasecmp (name, typed, length) != 0; name++)
    if (*name == '\0')
      return NULL;
  return name;
}

static void
offer (Completer *self, const char *name, const char *note)
{
  GArray *suggestions = self->result->suggestions;
  const char *found = find_typed (name, self->typed);
  guint position = found == name ? self->n_leading : suggestions->len;

  if (found == NULL || position >= THR_MAX_SUGGESTIONS || !g_hash_table_add (self->seen, g_strdup (name)))
    return;

  g_array_insert_vals (suggestions, position, &(ThrSuggestion){ g_strdup (name), note }, 1);
  g_array_set_size (suggestions, MIN (suggestions->len, THR_MAX_SUGGESTIONS));
  self->n_leading += found == name;
}

static int
compare_types (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(const ThrEventType *const *) a)->name, (*(const ThrEventType *const *) b)->name);
}

static void
offer_events (Completer *self, const ThrTrace *trace)
{
  g_autoptr (GPtrArray) types = g_ptr_array_new ();
  g_autoptr (GString) name = g_string_new (NULL);
  gboolean with_system = strchr (self->typed, '/') != NULL;

  g_ptr_array_extend (types, trace->types, NULL, NULL);
  g_ptr_array_sort (types, compare_types);
  for (guint i = 0; i < types->len; i++)
    {
      const ThrEventType *type = g_ptr_array_index (types, i);

      thr_event_pattern_append (g_string_truncate (name, 0), type, with_system);
      offer (self, name->str, with_system ? NULL : type->system);
    }

  for (guint i = 0; i < types->len && self->typed[0] != '\0'; i++)
    {
      const ThrEventType *type = g_ptr_array_index (types, i);

      thr_event_pattern_append (g_string_truncate (name, 0), type, TRUE);
      if (type->system != NULL)
        offer (self, g_string_append (g_string_truncate (name, strcspn (name->str, "/")), "/*")->str,
               _ ("whole system"));
    }
}

static gboolean
is_named (const GArray *patterns, const ThrEventType *type)
{
  for (guint i = 0; patterns != NULL && i < patterns->len; i++)
    if (thr_event_pattern_matches (&g_array_index (patterns, ThrEventPattern, i), type))
      return TRUE;
  return FALSE;
}

static void
offer_fields (Completer *self, const GArray *patterns, const ThrTrace *trace, const ThrFieldCatalog *catalog)
{
  static const char *const own_notes[] = {
    /* Translators: these three explain the fields CPU, PID and COMM of an event. */
    N_ ("where it was logged"), N_ ("who logged it"), N_ ("the name of who logged it")
  };
  g_autoptr (GPtrArray) fields = g_ptr_array_new ();
  g_autoptr (GString) name = g_string_new (NULL);

  for (guint id = 0; id < trace->types->len; id++)
    if (is_named (patterns, thr_trace_get_type (trace, id)))
      thr_field_catalog_list (catalog, id, fields);

  for (guint i = 0; i < fields->len; i++)
    {
      thr_literal_append_name (g_string_truncate (name, 0), g_ptr_array_index (fields, i));
      offer (self, name->str, NULL);
    }
  for (guint i = 0; i < G_N_ELEMENTS (own_notes); i++)
    offer (self, thr_own_field_names[i], _ (own_notes[i]));
}

/* Whether a name can start at byte @end of @text, whose expression begins at @position. */
static gboolean
expects_operand (const char *text, gsize position, gsize end)
{
  g_autoptr (GArray) faults = thr_faults_new ();
  g_autoptr (GString) contents = g_string_new (NULL);
  char last = '(';

  while (position < end)
    {
      if (!g_ascii_isspace (text[position]))
        last = text[position];
      if (strchr ("\"'`", text[position]) == NULL)
        position++;
      else if (!thr_literal_read_quoted (text, &position, contents, faults))
        return FALSE;
    }
  return position == end && strchr ("([!|&^=<>+-*/%", last) != NULL && !g_ascii_isdigit (text[end]);
}

static gboolean
is_word_character (const ThrCompletion *self, char character)
{
  return self->is_event ? strchr (",: \t", character) == NULL : thr_is_name_character (character);
}

static void
suggestion_clear (gpointer data)
{
  g_free (((ThrSuggestion *) data)->name);
}

ThrCompletion *
thr_completion_new (const char *text, gsize cursor, const ThrTrace *trace, const ThrFieldCatalog *catalog)
{
  ThrCompletion *self = g_new0 (ThrCompletion, 1);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (thr_str_hash, g_str_equal, g_free, NULL);
  gssize colon = thr_event_patterns_find_end (text);
  g_autofree char *typed = NULL;
  Completer completer = { self, .seen = seen };

  self->suggestions = g_array_new (FALSE, FALSE, sizeof (ThrSuggestion));
  g_array_set_clear_func (self->suggestions, suggestion_clear);
  self->is_event = colon < 0 ? !thr_is_bare_condition (text) : cursor <= (gsize) colon;

  self->start = self->end = cursor;
  while (self->start > 0 && is_word_character (self, text[self->start - 1]))
    self->start--;
  while (text[self->end] != '\0' && is_word_character (self, text[self->end]))
    self->end++;
  completer.typed = typed = g_strndup (text + self->start, cursor - self->start);

  if (self->is_event)
    {
      ThrText before = thr_text_trim ((ThrText){ text, self->start });

      if (before.length == 0 || before.data[before.length - 1] == ',')
        offer_events (&completer, trace);
    }
  else if (expects_operand (text, colon + 1, self->start))
    {
      g_autoptr (GArray) faults = thr_faults_new ();
      g_autoptr (GArray) patterns = thr_event_patterns_parse (text, colon, faults);

      offer_fields (&completer, patterns, trace, catalog);
    }
  return self;
}

void
thr_completion_free (ThrCompletion *self)
{
  g_array_unref (self->suggestions);
  g_free (self);
}
