/* The C tokens of a print format, and a cursor over a run of them. */

#pragma once

#include "core/base/text.h"

typedef enum
{
  THR_TOKEN_END,
  THR_TOKEN_WORD,
  THR_TOKEN_NUMBER,
  THR_TOKEN_STRING, /* these two include their quotes */
  THR_TOKEN_CHARACTER,
  THR_TOKEN_OPERATOR,
} ThrTokenKind;

typedef struct
{
  ThrTokenKind kind;
  ThrText text;
} ThrToken;

typedef struct
{
  const ThrToken *next;
  const ThrToken *end;
} ThrTokens;

/* An array of ThrToken that borrows from @text, and a cursor over all of it.
 * A quote that is never closed ends the tokens. */
GArray *thr_tokens_scan (ThrText text, ThrTokens *tokens);

static inline gboolean
thr_tokens_is_empty (const ThrTokens *self)
{
  return self->next == self->end;
}

/* The next token, or one of kind THR_TOKEN_END. */
ThrToken thr_tokens_peek (const ThrTokens *self);
ThrToken thr_tokens_take (ThrTokens *self);

/* Moves past the next token if it is @text. */
gboolean thr_tokens_accept (ThrTokens *self, const char *text);

/* Moves up to and past the first @separator that is in no brackets, or to the end,
 * and returns what came before it. */
ThrTokens thr_tokens_split (ThrTokens *self, const char *separator);

/* Moves past string literals for as long as they follow each other, and appends their
 * value to @string. Returns FALSE if there is none. */
gboolean thr_tokens_take_strings (ThrTokens *self, GString *string);

/* Appends the value of a string or character literal. */
void thr_token_append_unquoted (ThrToken token, GString *string);
