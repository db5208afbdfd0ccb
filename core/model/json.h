/* Writes JSON into a string as it goes. json-glib builds a tree first, and cannot
 * hold unsigned 64-bit numbers, so it suits neither millions of rows nor addresses.
 *
 * The result is valid UTF-8 whatever the text. @key is a plain ASCII literal inside
 * an object, and NULL inside an array, at the top, or after thr_json_key(). */

#pragma once

#include "core/model/json-scanner.h"

typedef struct
{
  GString *string; /* the caller may write it out and empty it at any point */
  gboolean needs_comma;
} ThrJson;

void thr_json_begin_object (ThrJson *self, const char *key);
void thr_json_end_object (ThrJson *self);
void thr_json_begin_array (ThrJson *self, const char *key);
void thr_json_end_array (ThrJson *self);

/* For a key that comes from a trace. */
void thr_json_key (ThrJson *self, ThrText key);

void thr_json_null (ThrJson *self, const char *key);
void thr_json_boolean (ThrJson *self, const char *key, gboolean value);
void thr_json_int (ThrJson *self, const char *key, gint64 value);
void thr_json_text (ThrJson *self, const char *key, ThrText text);
void thr_json_value (ThrJson *self, const char *key, const ThrValue *value);

/* For what another ThrJson has written. */
void thr_json_raw (ThrJson *self, const char *key, ThrText json);

/* Writes anew what a scanner has found. */
void thr_json_token (ThrJson *self, const char *key, const ThrJsonToken *token);

/* NULL is written as null. */
void thr_json_string (ThrJson *self, const char *key, const char *string);

/* THR_PID_UNKNOWN is written as null. */
void thr_json_pid (ThrJson *self, const char *key, gint32 pid);
