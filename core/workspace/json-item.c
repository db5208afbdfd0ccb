/* Checks the type and range of each JSON value as it is read. */

#include "core/workspace/json-item.h"

#include "core/base/error.h"

#include <glib/gi18n.h>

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
