/* Places the commas and brackets, and escapes text. */

#include "core/model/json.h"

#include "core/base/reader.h"
#include "core/model/ids.h"

#include <math.h>

static inline void
begin_value (ThrJson *self, const char *key)
{
  gsize length = key != NULL ? strlen (key) : 0;
  char *next = thr_string_extend (self->string, self->needs_comma + (key != NULL ? length + 3 : 0));

  if (self->needs_comma)
    *next++ = ',';
  self->needs_comma = TRUE;
  if (key == NULL)
    return;

  *next++ = '"';
  next = mempcpy (next, key, length);
  *next++ = '"';
  *next = ':';
}

static void
open_container (ThrJson *self, const char *key, char bracket)
{
  begin_value (self, key);
  g_string_append_c (self->string, bracket);
  self->needs_comma = FALSE;
}

static void
close_container (ThrJson *self, char bracket)
{
  g_string_append_c (self->string, bracket);
  self->needs_comma = TRUE;
}

void
thr_json_begin_object (ThrJson *self, const char *key)
{
  open_container (self, key, '{');
}

void
thr_json_end_object (ThrJson *self)
{
  close_container (self, '}');
}

void
thr_json_begin_array (ThrJson *self, const char *key)
{
  open_container (self, key, '[');
}

void
thr_json_end_array (ThrJson *self)
{
  close_container (self, ']');
}

void
thr_json_key (ThrJson *self, ThrText key)
{
  thr_json_text (self, NULL, key);
  g_string_append_c (self->string, ':');
  self->needs_comma = FALSE;
}

void
thr_json_raw (ThrJson *self, const char *key, ThrText json)
{
  begin_value (self, key);
  thr_string_append (self->string, json);
}

void
thr_json_null (ThrJson *self, const char *key)
{
  thr_json_raw (self, key, THR_TEXT ("null"));
}

void
thr_json_boolean (ThrJson *self, const char *key, gboolean value)
{
  begin_value (self, key);
  g_string_append (self->string, value ? "true" : "false");
}

void
thr_json_int (ThrJson *self, const char *key, gint64 value)
{
  begin_value (self, key);
  thr_string_append_signed (self->string, value);
}

/* JSON allows most of these as they are, but it is often printed. */
static gboolean
acts_on_terminal (gunichar character)
{
  return g_unichar_iscntrl (character) || (character >= 0x2028 && character <= 0x202e)
         || (character >= 0x2066 && character <= 0x2069);
}

/* Appends the first character of @text, and returns how many bytes it had. */
static gsize
append_special_character (GString *string, ThrText text)
{
  gunichar character = text.data[0] == '\0' ? 0 : g_utf8_get_char_validated (text.data, text.length);

  if (!g_unichar_validate (character))
    {
      g_string_append (string, THR_REPLACEMENT_CHARACTER);
      return 1;
    }

  if (character == '"' || character == '\\')
    g_string_append_printf (string, "\\%c", (char) character);
  else if (character == '\n')
    g_string_append (string, "\\n");
  else if (acts_on_terminal (character))
    g_string_append_printf (string, "\\u%04x", character);
  else
    g_string_append_unichar (string, character);
  return g_unichar_to_utf8 (character, NULL);
}

static gboolean
is_plain (char character)
{
  return character >= ' ' && character <= '~' && character != '"' && character != '\\';
}

/* Eight bytes at a time. Each term sets a byte's top bit if that is below a space, above a tilde, a quote or
 * a backslash; or if one before it is. */
static inline gsize
count_plain (ThrText text)
{
  const guint64 ones = G_MAXUINT64 / 0xff;
  gsize length = 0;

  for (; length + 8 <= text.length; length += 8)
    {
      guint64 word = thr_load_u64 (text.data + length, FALSE);

      if ((word | (word - ' ' * ones) | (word + ones) | ((word ^ '"' * ones) - ones)
           | ((word ^ '\\' * ones) - ones))
          & 0x80 * ones)
        break;
    }
  while (length < text.length && is_plain (text.data[length]))
    length++;
  return length;
}

void
thr_json_text (ThrJson *self, const char *key, ThrText text)
{
  gsize n_plain = count_plain (text);
  char *next;

  begin_value (self, key);
  next = thr_string_extend (self->string, n_plain + 1 + (n_plain == text.length));
  *next++ = '"';
  if (n_plain > 0)
    next = mempcpy (next, text.data, n_plain);
  if (G_LIKELY (n_plain == text.length))
    {
      *next = '"';
      return;
    }

  for (text = thr_text_skip (text, n_plain); text.length > 0; text = thr_text_skip (text, n_plain))
    {
      text = thr_text_skip (text, append_special_character (self->string, text));
      n_plain = count_plain (text);
      thr_string_append (self->string, (ThrText){ text.data, n_plain });
    }
  g_string_append_c (self->string, '"');
}

static void
write_container (ThrJson *self, const char *key, const ThrJsonToken *container, GString *scratch)
{
  gboolean is_object = container->kind == THR_JSON_OBJECT;
  ThrJsonScanner parts = thr_json_token_enter (container);
  ThrJsonToken name, part;

  open_container (self, key, is_object ? '{' : '[');
  while ((is_object ? thr_json_next_key (&parts, &name) : thr_json_next_item (&parts))
         && thr_json_scan (&parts, &part))
    {
      if (is_object)
        thr_json_key (self, thr_json_token_get_text (&name, scratch));
      thr_json_token (self, NULL, &part);
    }
  close_container (self, is_object ? '}' : ']');
}

void
thr_json_token (ThrJson *self, const char *key, const ThrJsonToken *token)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  ThrValue value = thr_json_token_get_value (token, scratch);

  if (token->kind == THR_JSON_OBJECT || token->kind == THR_JSON_ARRAY)
    write_container (self, key, token, scratch);
  else if (token->kind != THR_JSON_WORD)
    thr_json_value (self, key, &value);
  else if (token->text.data[0] == 't' || token->text.data[0] == 'f')
    thr_json_boolean (self, key, token->text.data[0] == 't');
  else
    thr_json_null (self, key);
}

void
thr_json_value (ThrJson *self, const char *key, const ThrValue *value)
{
  ThrJsonToken token;

  if (value->kind == THR_VALUE_NONE || (value->kind == THR_VALUE_REAL && !isfinite (value->as_real)))
    thr_json_null (self, key);
  else if (value->kind == THR_VALUE_STRING && value->is_json
           && thr_json_scan_whole (value->as_string, &token))
    thr_json_token (self, key, &token);
  else if (value->kind == THR_VALUE_STRING)
    thr_json_text (self, key, value->as_string);
  else if (value->kind == THR_VALUE_ARRAY)
    {
      thr_json_begin_array (self, key);
      for (guint32 i = 0; i < value->as_array.length; i++)
        {
          ThrValue element = thr_value_get_element (value, i);

          thr_json_value (self, NULL, &element);
        }
      thr_json_end_array (self);
    }
  else
    {
      begin_value (self, key);
      thr_value_append (value, self->string);
    }
}

void
thr_json_string (ThrJson *self, const char *key, const char *string)
{
  if (string == NULL)
    thr_json_null (self, key);
  else
    thr_json_text (self, key, thr_text_from_string (string));
}

void
thr_json_pid (ThrJson *self, const char *key, gint32 pid)
{
  if (pid == THR_PID_UNKNOWN)
    thr_json_null (self, key);
  else
    thr_json_int (self, key, pid);
}
