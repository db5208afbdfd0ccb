/* Checked access to parsed JSON. The first fault is kept, with the way to its value, such
 * as "rules[2].mask"; after it, every value reads as missing. So a reader asks for what it
 * wants, and looks at the error once. A null counts as missing. */

#pragma once

#include "core/base/text.h"
#include "core/base/timestamp.h"

#include <json-glib/json-glib.h>

/* Parses JSON that may be anything at all. */

/* Takes UTF-8, with or without a byte order mark, and UTF-16 with one. The result is an
 * object. An error gives the line. */
JsonNode *thr_json_parse (ThrText bytes, GError **error);

typedef struct _ThrJsonItem ThrJsonItem;

struct _ThrJsonItem
{
  JsonNode *node; /* NULL if it is missing */
  GError **error; /* never NULL */
  const ThrJsonItem *parent;
  const char *key; /* NULL in an array */
  guint index;
};

ThrJsonItem thr_json_item_get (const ThrJsonItem *object, const char *key);

/* Calls @func for each element of the array under @key, which may be missing, and has at most @limit. */
typedef void (*ThrJsonItemFunc) (const ThrJsonItem *element, gpointer data);
void thr_json_item_foreach (const ThrJsonItem *object,
                            const char *key,
                            guint limit,
                            ThrJsonItemFunc func,
                            gpointer data);

/* These read the member @key of @item, or with NULL @item itself. What is missing gives
 * @fallback, NULL or FALSE. Strings belong to the node. */
const char *thr_json_item_string (const ThrJsonItem *item, const char *key);
gboolean thr_json_item_boolean (const ThrJsonItem *item, const char *key);
gint64 thr_json_item_int (const ThrJsonItem *item, const char *key, gint64 min, gint64 max, gint64 fallback);

/* Seconds in a string, from @min to THR_TIME_MAX. */
ThrTime thr_json_item_time (const ThrJsonItem *item, const char *key, ThrTime min, ThrTime fallback);

/* It is a fault if the value is missing. */
void thr_json_item_require (const ThrJsonItem *item, const char *key);

/* Likewise, and then the result is "". */
const char *thr_json_item_required_string (const ThrJsonItem *item, const char *key);

/* Records a fault in the value, with a sentence on the @problem. */
void thr_json_item_fail (const ThrJsonItem *item, const char *key, const char *problem);
