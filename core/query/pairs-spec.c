/* Copies and describes the choice of two events. */

#include "core/query/pairs-spec.h"

#include "core/base/text.h"

static ThrPairSide
copy_side (const ThrPairSide *side)
{
  return (ThrPairSide){ side->source, g_strdup (side->event), g_strdup (side->field),
                        g_strdup (side->condition) };
}

ThrPairSpec *
thr_pair_spec_copy (const ThrPairSpec *self)
{
  ThrPairSpec copy = { copy_side (&self->start), copy_side (&self->end) };

  return g_memdup2 (&copy, sizeof copy);
}

static void
clear_side (ThrPairSide *side)
{
  g_free (side->event);
  g_free (side->field);
  g_free (side->condition);
}

void
thr_pair_spec_free (ThrPairSpec *self)
{
  clear_side (&self->start);
  clear_side (&self->end);
  g_free (self);
}

static const char *
or_empty (const char *text)
{
  return text != NULL ? text : "";
}

static void
append_event (GString *text, const ThrPairSide *side)
{
  const char *slash = strchr (side->event, '/');

  g_string_append (text, slash != NULL ? slash + 1 : side->event);
  if (side->condition != NULL)
    g_string_append_printf (text, " (%s)", side->condition);
}

char *
thr_pair_spec_format_events (const ThrPairSpec *self)
{
  g_autoptr (GString) text = g_string_new (NULL);

  append_event (text, &self->start);
  g_string_append (text, " → ");
  append_event (text, &self->end);
  return thr_text_to_printable (thr_text_from_buffer (text));
}

char *
thr_pair_spec_format_fields (const ThrPairSpec *self)
{
  g_autoptr (GString) text = g_string_new (self->start.field);

  if (g_strcmp0 (self->start.field, self->end.field) != 0)
    g_string_append_printf (text, " = %s", or_empty (self->end.field));
  return text->len > 0 ? thr_text_to_printable (thr_text_from_buffer (text)) : NULL;
}

char *
thr_pair_spec_format_key (const ThrPairSpec *self)
{
  const ThrPairSide *start = &self->start, *end = &self->end;

  return g_strdup_printf ("%u/%s.%s(%s)>%u/%s.%s(%s)", start->source, start->event, or_empty (start->field),
                          or_empty (start->condition), end->source, end->event, or_empty (end->field),
                          or_empty (end->condition));
}
