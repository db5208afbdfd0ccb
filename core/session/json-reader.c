/* Checks the type and range of each JSON value as it is read. */

#include "core/session/json-reader.h"

#include "core/base/error.h"

#include <glib/gi18n.h>

/* Screens text before json-glib sees it. That library recurses without a limit, wraps
 * large numbers around, and aborts on half a surrogate pair. */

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

static void
fail_at_line (guint line, const char *fault, GError **error)
{
  g_set_error (error, THR_ERROR, THR_ERROR_DAMAGED, _ ("Line %u: %s"), line, fault);
}

JsonNode *
thr_json_parse (ThrText bytes, GError **error)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  gboolean is_whole;
  ThrText decoded = thr_text_to_utf8 (bytes, buffer, &is_whole);
  g_autoptr (GString) text = g_string_new_len (decoded.data, (gssize) decoded.length);
  g_autoptr (JsonParser) parser = json_parser_new ();
  g_autoptr (GError) syntax = NULL;
  Screen state = { NULL };
  const char *fault, *place;

  if (!is_whole)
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

void
thr_json_item_fail (const ThrJsonItem *item, const char *key, const char *problem)
{
  g_autoptr (GString) way = g_string_new (NULL);

  if (*item->error != NULL)
    return;

  if (key != NULL)
    g_string_printf (way, ".%s", key);
  for (const ThrJsonItem *step = item; step->parent != NULL; step = step->parent)
    {
      g_autofree char *part =
          step->key != NULL ? g_strconcat (".", step->key, NULL) : g_strdup_printf ("[%u]", step->index);

      g_string_prepend (way, part);
    }

  /* Translators: a place in a JSON file such as rules[2].mask, then a sentence on what is wrong there. */
  g_set_error (item->error, THR_ERROR, THR_ERROR_DAMAGED, _ ("At “%s”: %s"), way->str + (way->len > 0),
               problem);
}

/* NULL if it is missing, or something has failed. */
static JsonNode *
find_node (const ThrJsonItem *item, const char *key)
{
  JsonNode *node = *item->error == NULL ? item->node : NULL;

  if (node != NULL && key != NULL)
    {
      if (!JSON_NODE_HOLDS_OBJECT (node))
        {
          thr_json_item_fail (item, NULL, _ ("It must be an object"));
          return NULL;
        }
      node = json_object_get_member (json_node_get_object (node), key);
    }
  return node != NULL && !JSON_NODE_HOLDS_NULL (node) ? node : NULL;
}

static JsonNode *
find_typed_node (const ThrJsonItem *item, const char *key, GType type, const char *problem)
{
  JsonNode *node = find_node (item, key);

  if (node == NULL || json_node_get_value_type (node) == type)
    return node;

  thr_json_item_fail (item, key, problem);
  return NULL;
}

ThrJsonItem
thr_json_item_get (const ThrJsonItem *object, const char *key)
{
  return (ThrJsonItem){ find_node (object, key), object->error, object, key };
}

void
thr_json_item_foreach (const ThrJsonItem *object,
                       const char *key,
                       guint limit,
                       ThrJsonItemFunc func,
                       gpointer data)
{
  ThrJsonItem list = { find_typed_node (object, key, JSON_TYPE_ARRAY, _ ("It must be a list")), object->error,
                       object, key };
  JsonArray *array = list.node != NULL ? json_node_get_array (list.node) : NULL;
  guint length = array != NULL ? json_array_get_length (array) : 0;

  if (length > limit)
    {
      g_autofree char *problem = g_strdup_printf (_ ("The list is longer than the limit of %u"), limit);

      thr_json_item_fail (object, key, problem);
    }

  for (guint i = 0; i < length && *object->error == NULL; i++)
    {
      ThrJsonItem element = { json_array_get_element (array, i), object->error, &list, NULL, i };

      thr_json_item_require (&element, NULL);
      func (&element, data);
    }
}

void
thr_json_item_require (const ThrJsonItem *item, const char *key)
{
  if (find_node (item, key) == NULL)
    thr_json_item_fail (item, key, _ ("A value is missing"));
}

const char *
thr_json_item_string (const ThrJsonItem *item, const char *key)
{
  JsonNode *node = find_typed_node (item, key, G_TYPE_STRING, _ ("It must be a string"));

  return node != NULL ? json_node_get_string (node) : NULL;
}

const char *
thr_json_item_required_string (const ThrJsonItem *item, const char *key)
{
  const char *string = thr_json_item_string (item, key);

  thr_json_item_require (item, key);
  return string != NULL ? string : "";
}

gboolean
thr_json_item_boolean (const ThrJsonItem *item, const char *key)
{
  /* Translators: in messages on JSON, keywords such as true, show and text stay as they are. */
  JsonNode *node = find_typed_node (item, key, G_TYPE_BOOLEAN, _ ("It must be true or false"));

  return node != NULL && json_node_get_boolean (node);
}

gint64
thr_json_item_int (const ThrJsonItem *item, const char *key, gint64 min, gint64 max, gint64 fallback)
{
  JsonNode *node = find_typed_node (item, key, G_TYPE_INT64, _ ("It must be a whole number"));
  g_autofree char *problem = NULL;

  if (node == NULL)
    return fallback;
  if (json_node_get_int (node) >= min && json_node_get_int (node) <= max)
    return json_node_get_int (node);

  problem = g_strdup_printf (_ ("It must be from %lld to %lld"), (long long) min, (long long) max);
  thr_json_item_fail (item, key, problem);
  return fallback;
}

ThrTime
thr_json_item_time (const ThrJsonItem *item, const char *key, ThrTime min, ThrTime fallback)
{
  const char *problem = _ ("It must be seconds in a string, such as \"11.25\"");
  JsonNode *node = find_typed_node (item, key, G_TYPE_STRING, problem);
  ThrTime time;

  if (node == NULL)
    return fallback;

  if (!thr_time_parse_seconds (thr_text_trim (thr_text_from_string (json_node_get_string (node))), &time))
    thr_json_item_fail (item, key, problem);
  else if (time < min || time > THR_TIME_MAX)
    thr_json_item_fail (item, key, _ ("The time is out of range"));
  else
    return time;
  return fallback;
}
