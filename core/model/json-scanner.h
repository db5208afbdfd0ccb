/* Reads JSON in place, a value at a time, and builds no tree. It takes what real writers produce: a comma
 * before a closing bracket, NaN and Infinity, and any bytes in a string.
 *
 * docs/performance.md says why it is not a library. */

#pragma once

#include "core/model/value.h"

#define THR_JSON_MAX_DEPTH 256

typedef enum
{
  THR_JSON_SOUND,
  THR_JSON_CUT, /* more text might complete it */
  THR_JSON_DAMAGED,
  THR_JSON_TOO_DEEP,
} ThrJsonStatus;

typedef struct
{
  const char *at, *end;
  ThrJsonStatus status; /* once it is not sound, `at` is where that was found */
  gboolean needs_comma;
} ThrJsonScanner;

typedef enum
{
  THR_JSON_ABSENT,
  THR_JSON_STRING,
  THR_JSON_NUMBER,
  THR_JSON_WORD, /* true, false or null; or a number that JSON does not have */
  THR_JSON_OBJECT,
  THR_JSON_ARRAY,
} ThrJsonKind;

typedef struct
{
  ThrJsonKind kind;
  gboolean has_escapes;
  ThrText text; /* as it is written; of a string, what is between the quotes */
} ThrJsonToken;

static inline ThrJsonScanner
thr_json_scanner_make (ThrText text)
{
  const char *start = text.length > 0 ? text.data : "";

  return (ThrJsonScanner){ start, start + text.length };
}

/* Skips white space, and returns the next byte. At the end it returns 0, and the text counts as cut. */
static inline char
thr_json_peek (ThrJsonScanner *self)
{
  for (; self->at < self->end; self->at++)
    if (G_LIKELY (*self->at > ' ') || !g_ascii_isspace (*self->at))
      return *self->at;
  self->status = THR_JSON_CUT;
  return '\0';
}

/* Moves past one whole value, and checks it. A number or a word that ends the text counts as cut. */
gboolean thr_json_scan (ThrJsonScanner *self, ThrJsonToken *value);

/* Moves into the object or array that thr_json_peek() has shown. */
static inline void
thr_json_enter (ThrJsonScanner *self)
{
  self->at++;
  self->needs_comma = FALSE;
}

/* These move to the next value of what was entered, which the caller must then scan or enter. They return
 * FALSE past its closing bracket, or if `status` is not sound. */
gboolean thr_json_next_item (ThrJsonScanner *self);
gboolean thr_json_next_key (ThrJsonScanner *self, ThrJsonToken *key);

/* For all of @text, which must be one value. */
gboolean thr_json_scan_whole (ThrText text, ThrJsonToken *value);

/* A scanner that has entered @container. */
static inline ThrJsonScanner
thr_json_token_enter (const ThrJsonToken *container)
{
  return thr_json_scanner_make (thr_text_skip (container->text, 1));
}

/* The last member of @object with this key. It is absent if there is none, or @object is none. */
ThrJsonToken thr_json_token_find (const ThrJsonToken *object, ThrText key);

/* Takes the escape off the start of @rest, and appends what it means. FALSE if there is none. */
gboolean thr_json_unescape (ThrText *rest, GString *output);

ThrText thr_json_token_unescape (const ThrJsonToken *self, GString *scratch);

/* What a string says, for which @scratch may be used; or any other value as it is written. */
static inline ThrText
thr_json_token_get_text (const ThrJsonToken *self, GString *scratch)
{
  return G_LIKELY (!self->has_escapes) ? self->text : thr_json_token_unescape (self, scratch);
}

/* Whole numbers stay exact up to 64 bits. A word, an object or an array is a string that `is_json`. */
ThrValue thr_json_token_get_value (const ThrJsonToken *self, GString *scratch);

/* The number that @text spells, times ten to the @power and rounded, without passing through a double.
 * Returns FALSE if it is none, or the result does not fit. */
gboolean thr_json_parse_scaled (ThrText text, int power, gint64 *result);
