/* Parses the arguments of a print format. */

#pragma once

#include "core/import/dat/format/argument.h"
#include "core/import/dat/format/tokens.h"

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

/* The same for a call of one of the kernel's helpers; @tokens are those in its brackets. */
ThrArgument *thr_argument_parse_call (ThrText function, ThrTokens tokens, ThrArgumentScope *scope);

/* Moves past one token, and returns the field of that name, or NULL. */
const ThrField *thr_argument_scope_take_field (const ThrArgumentScope *self, ThrTokens *tokens);
