/* What all sources have in common. */

#include "core/model/source.h"

#include "core/model/call-tree.h"

/* Writes and reads the line that says how a recording was narrowed. */

#define PREFIX "# narrowed:"

/* By bit. */
static const char *const words[] = { "tasks", "cpus", "filter" };

char *
thr_narrowing_format_line (ThrNarrowing narrowing)
{
  GString *line = g_string_new (PREFIX);

  for (guint bit = 0; bit < G_N_ELEMENTS (words); bit++)
    if (narrowing & (1u << bit))
      g_string_append_printf (line, " %s", words[bit]);
  return g_string_free (g_string_append_c (line, '\n'), FALSE);
}

static ThrNarrowing
parse_word (const char *word)
{
  for (guint bit = 0; bit < G_N_ELEMENTS (words); bit++)
    if (g_str_equal (word, words[bit]))
      return 1u << bit;
  return THR_NARROWED_BY_FILTER;
}

ThrNarrowing
thr_narrowing_parse_line (ThrText line)
{
  const gsize longest = 256;
  g_autofree char *text = NULL;
  g_auto (GStrv) found = NULL;
  ThrNarrowing narrowing = 0;

  if (!thr_text_has_prefix (line, THR_TEXT (PREFIX)))
    return 0;

  text = g_strndup (line.data, MIN (line.length, longest));
  found = g_strsplit_set (text + strlen (PREFIX), " \r\n", -1);
  for (char **word = found; *word != NULL; word++)
    if (**word != '\0')
      narrowing |= parse_word (*word);
  return narrowing;
}

gpointer
thr_source_new (const ThrSourceClass *class, gsize size, const char *format)
{
  ThrSource *self = g_malloc0 (MAX (size, sizeof *self));

  self->class = class;
  self->format = format;
  self->machine = self;
  g_strlcpy (self->state_letters, THR_STATE_LETTERS_SINCE_4_14, sizeof self->state_letters);
  return self;
}

void
thr_source_free (ThrSource *self)
{
  if (self->class->finalize != NULL)
    self->class->finalize (self);
  g_clear_pointer (&self->input, thr_input_unref);
  g_clear_pointer (&self->stacks, thr_call_tree_unref);
  if (self->app != NULL)
    self->app_class->finalize (self);
  g_free (self->kernel_release);
  g_free (self->architecture);
  g_free (self->clock);
  g_free (self);
}

const char *
thr_source_find_symbol (const ThrSource *self, guint64 address)
{
  return self->class->find_symbol != NULL ? self->class->find_symbol (self, address) : NULL;
}
