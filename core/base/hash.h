/* Hashes for tables whose keys come from a trace. They depend on a secret that differs
 * from run to run, so no file can be made whose keys all collide. For the same reason,
 * no result may depend on the order of such a table. */

#pragma once

#include "core/base/text.h"

guint thr_hash_number (guint64 number);
guint thr_hash_text (ThrText text);

/* In place of g_direct_hash(), g_int64_hash() and g_str_hash(). */
guint thr_direct_hash (gconstpointer key);
guint thr_int64_hash (gconstpointer key);
guint thr_str_hash (gconstpointer key);
