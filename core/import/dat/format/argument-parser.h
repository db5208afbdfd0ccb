/* Parses the arguments of a print format. */

#pragma once

#include "core/base/text.h"
#include "core/import/dat/format/argument.h"

/* The C tokens of a print format, and a cursor over a run of them. */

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

ThrToken thr_tokens_take (ThrTokens *self);

/* Moves past the next token if it is @text. */
gboolean thr_tokens_accept (ThrTokens *self, const char *text);

/* Moves up to and past the first @separator that is in no brackets, or to the end,
 * and returns what came before it. */
ThrTokens thr_tokens_split (ThrTokens *self, const char *separator);

/* Moves past string literals for as long as they follow each other, and appends their
 * value to @string. Returns FALSE if there is none. */
gboolean thr_tokens_take_strings (ThrTokens *self, GString *string);

/* What the names in an argument refer to. */
typedef struct
{
  const ThrEventType *type;
  guint long_size;
  gboolean big_endian;
  guint depth; /* of the parser's recursion; start it at 0 */
} ThrArgumentScope;

/* Parses all of @tokens. Returns NULL if they are not a C expression, or need
 * something that only the running kernel has, such as a variable or a function. */
ThrArgument *thr_argument_parse (ThrTokens tokens, ThrArgumentScope *scope);

/* Moves past one token, and returns the field of that name, or NULL. */
const ThrField *thr_argument_scope_take_field (const ThrArgumentScope *self, ThrTokens *tokens);
