/* Splits a print format into C tokens. */

#include "core/import/dat/format/tokens.h"

static const char *const long_operators[] = { "->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||" };

/* 0 if the quote is never closed. */
static gsize
measure_quoted (ThrText text)
{
  for (gsize i = 1; i < text.length; i++)
    if (text.data[i] == '\\')
      i++;
    else if (text.data[i] == text.data[0])
      return i + 1;
  return 0;
}

static gsize
measure_word (ThrText text)
{
  gsize length = 0;

  while (length < text.length && (g_ascii_isalnum (text.data[length]) || text.data[length] == '_'))
    length++;
  return length;
}

static gsize
measure_operator (ThrText text)
{
  for (gsize i = 0; i < G_N_ELEMENTS (long_operators); i++)
    if (thr_text_has_prefix (text, (ThrText){ long_operators[i], 2 }))
      return 2;
  return 1;
}

static ThrToken
scan_token (ThrText text)
{
  char first = text.data[0];
  gsize length = measure_word (text);

  if (length > 0)
    return (ThrToken){ g_ascii_isdigit (first) ? THR_TOKEN_NUMBER : THR_TOKEN_WORD, { text.data, length } };
  if (first == '"' || first == '\'')
    return (ThrToken){ first == '"' ? THR_TOKEN_STRING : THR_TOKEN_CHARACTER,
                       { text.data, measure_quoted (text) } };
  return (ThrToken){ THR_TOKEN_OPERATOR, { text.data, measure_operator (text) } };
}

GArray *
thr_tokens_scan (ThrText text, ThrTokens *tokens)
{
  GArray *array = g_array_sized_new (FALSE, FALSE, sizeof (ThrToken), 64);

  for (text = thr_text_trim (text); text.length > 0; text = thr_text_trim (text))
    {
      ThrToken token = scan_token (text);

      if (token.text.length == 0)
        break;
      g_array_append_val (array, token);
      text = thr_text_skip (text, token.text.length);
    }

  tokens->next = (gpointer) array->data;
  tokens->end = tokens->next + array->len;
  return array;
}

ThrToken
thr_tokens_peek (const ThrTokens *self)
{
  return thr_tokens_is_empty (self) ? (ThrToken){ THR_TOKEN_END, THR_TEXT ("") } : *self->next;
}

ThrToken
thr_tokens_take (ThrTokens *self)
{
  return thr_tokens_is_empty (self) ? thr_tokens_peek (self) : *self->next++;
}

gboolean
thr_tokens_accept (ThrTokens *self, const char *text)
{
  if (thr_tokens_is_empty (self) || !thr_text_equal (self->next->text, thr_text_from_string (text)))
    return FALSE;

  self->next++;
  return TRUE;
}

ThrTokens
thr_tokens_split (ThrTokens *self, const char *separator)
{
  ThrTokens part = { self->next, self->next };
  gssize depth = 0;

  while (!thr_tokens_is_empty (self) && (depth != 0 || !thr_tokens_accept (self, separator)))
    {
      char first = thr_tokens_take (self).text.data[0];

      depth +=
          (first == '(' || first == '[' || first == '{') - (first == ')' || first == ']' || first == '}');
      part.end = self->next;
    }
  return part;
}

void
thr_token_append_unquoted (ThrToken token, GString *string)
{
  g_autofree char *quoted = g_strndup (token.text.data + 1, token.text.length - 2);

  for (const char *c = quoted; *c != '\0'; c++)
    if (*c != '\\' || c[1] == '\0')
      g_string_append_c (string, *c);
    else
      {
        static const char letters[] = "ntr0";
        const char *found = strchr (letters, *++c);

        g_string_append_c (string, found != NULL ? "\n\t\r"[found - letters] : *c);
      }
}

gboolean
thr_tokens_take_strings (ThrTokens *self, GString *string)
{
  const ThrToken *first = self->next;

  while (thr_tokens_peek (self).kind == THR_TOKEN_STRING)
    thr_token_append_unquoted (thr_tokens_take (self), string);
  return self->next != first;
}
