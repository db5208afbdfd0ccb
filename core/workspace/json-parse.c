/* Screens text before json-glib sees it. That library recurses without a limit, wraps
 * large numbers around, and aborts on half a surrogate pair. */

#include "core/workspace/json-parse.h"

#include "core/base/error.h"

#include <glib/gi18n.h>

/* The messages name these. */
#define MAX_DEPTH 32
#define MAX_VALUES 2000000

typedef struct
{
  const char *at; /* in text that ends with a NUL */
  guint depth, n_values;
} Screen;

/* The steps return what is wrong, or NULL. */

/* The code unit of a \uXXXX at @at, or -1. */
static int
read_unit (const char *at)
{
  int unit = 0;

  if (at[0] != '\\' || at[1] != 'u')
    return -1;
  for (guint i = 2; i < 6; i++)
    {
      if (!g_ascii_isxdigit (at[i]))
        return -1;
      unit = unit * 16 + g_ascii_xdigit_value (at[i]);
    }
  return unit;
}

static const char *
step_over_escape (Screen *self)
{
  int unit = read_unit (self->at);

  if (self->at[1] != '\0' && strchr ("\"\\/bfnrt", self->at[1]) != NULL)
    self->at += 2;
  else if (unit > 0 && (unit & 0xf800) != 0xd800)
    self->at += 6;
  else if ((unit & 0xfc00) == 0xd800 && (read_unit (self->at + 6) & 0xfc00) == 0xdc00)
    self->at += 12;
  else
    return _ ("A backslash starts no valid escape");
  return NULL;
}

static const char *
step_over_string (Screen *self)
{
  const char *fault = NULL;

  for (self->at++; fault == NULL && *self->at != '"';)
    if (*self->at == '\0' || *self->at == '\n')
      fault = _ ("A string has no closing quote");
    else if (*self->at == '\\')
      fault = step_over_escape (self);
    else
      self->at++;

  if (fault == NULL)
    self->at++;
  return fault;
}

static const char *
step_over_number (Screen *self)
{
  ThrText number = { self->at, strspn (self->at, "+-.0123456789Ee") };
  gboolean is_whole = strspn (self->at, "-0123456789") == number.length;
  gint64 value;

  self->at += number.length;
  return is_whole && !thr_text_to_signed (number, &value) ? _ ("A number is malformed or too large") : NULL;
}

static const char *
step (Screen *self)
{
  char c = *self->at;

  if (c == '"')
    return step_over_string (self);
  if (c == '-' || g_ascii_isdigit (c))
    return step_over_number (self);
  if (!g_ascii_isalpha (c) && strchr ("{}[],: \t\r\n", c) == NULL)
    return c == '\0' ? NULL : _ ("A character is not allowed here in JSON");

  self->at++;
  if (c == '}' || c == ']')
    self->depth--;
  if ((c == '{' || c == '[') && ++self->depth > MAX_DEPTH)
    return _ ("The JSON is nested more than 32 deep");
  if ((c == '{' || c == '[' || c == ',') && ++self->n_values > MAX_VALUES)
    return _ ("The JSON has more than 2 million values");
  return NULL;
}

static const char *
screen (Screen *self, const GString *text)
{
  const char *fault = NULL;

  if (!g_utf8_validate_len (text->str, text->len, &self->at))
    return _ ("The text is not UTF-8");

  self->at = text->str + strspn (text->str, " \t\r\n");
  if (*self->at != '{')
    return _ ("It does not start with a JSON object");

  do
    fault = *self->at != '\0' ? step (self) : _ ("The JSON is cut short");
  while (fault == NULL && self->depth > 0);
  if (fault != NULL)
    return fault;

  self->at += strspn (self->at, " \t\r\n");
  return *self->at != '\0' ? _ ("There is more text after the JSON") : NULL;
}

static guint
find_line (const char *text, const char *at)
{
  guint line = 1;

  for (; text < at; text++)
    line += *text == '\n';
  return line;
}

GString *
thr_json_decode (ThrText bytes)
{
  g_autofree char *converted = NULL;

  if (thr_text_has_prefix (bytes, THR_TEXT ("\xff\xfe"))
      || thr_text_has_prefix (bytes, THR_TEXT ("\xfe\xff")))
    {
      gsize n_read;

      converted =
          g_convert (bytes.data, (gssize) bytes.length, "UTF-8", "UTF-16", &n_read, &bytes.length, NULL);
      if (converted == NULL)
        return NULL;
      bytes.data = converted;
    }

  if (thr_text_has_prefix (bytes, THR_TEXT ("\xef\xbb\xbf")))
    bytes = thr_text_skip (bytes, 3);
  return g_string_new_len (bytes.data, (gssize) bytes.length);
}

static void
fail_at_line (guint line, const char *fault, GError **error)
{
  g_set_error (error, THR_ERROR, THR_ERROR_DAMAGED, _ ("Line %u: %s"), line, fault);
}

JsonNode *
thr_json_parse (ThrText bytes, GError **error)
{
  g_autoptr (GString) text = thr_json_decode (bytes);
  g_autoptr (JsonParser) parser = json_parser_new ();
  g_autoptr (GError) syntax = NULL;
  Screen state = { NULL };
  const char *fault, *place;

  if (text == NULL)
    {
      g_set_error_literal (error, THR_ERROR, THR_ERROR_DAMAGED, _ ("The text is not valid UTF-16"));
      return NULL;
    }

  fault = screen (&state, text);
  if (fault != NULL)
    {
      fail_at_line (find_line (text->str, state.at), fault, error);
      return NULL;
    }

  if (json_parser_load_from_data (parser, text->str, (gssize) text->len, &syntax))
    return json_node_copy (json_parser_get_root (parser));

  /* The line is known only from the message, which starts "<data>:LINE:COLUMN". */
  place = strchr (syntax->message, ':');
  fail_at_line (place != NULL ? (guint) g_ascii_strtoull (place + 1, NULL, 10) : 1,
                _ ("This is not valid JSON"), error);
  return NULL;
}
