/* Parses JSON that may be anything at all. */

#pragma once

#include "core/base/text.h"

#include <json-glib/json-glib.h>

/* Takes UTF-8, with or without a byte order mark, and UTF-16 with one. The result is an
 * object. An error gives the line. */
JsonNode *thr_json_parse (ThrText bytes, GError **error);

/* @bytes as UTF-8 without a byte order mark, not yet validated. NULL for broken UTF-16. */
GString *thr_json_decode (ThrText bytes);
