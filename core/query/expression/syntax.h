/* An expression as a tree, before it has met a trace. */

#pragma once

#include "core/query/expression/event-pattern.h"
#include "core/query/expression/operators.h"
#include "core/query/expression/text-pattern.h"

/* These bound the recursion of the parser and of the evaluator. */
#define THR_MAX_EXPRESSION_BYTES 16384
#define THR_MAX_EXPRESSION_NODES 1024
#define THR_MAX_EXPRESSION_NESTING 64

typedef enum
{
  THR_NODE_CONSTANT,
  THR_NODE_NAME,
  THR_NODE_ELEMENT, /* left[right] */
  THR_NODE_BINARY,  /* unary operators too: -x is -1 * x, ~x is -1 ^ x */
  THR_NODE_NOT,     /* !left */
} ThrNodeKind;

typedef struct _ThrNode ThrNode;

struct _ThrNode
{
  ThrNodeKind kind;
  ThrOperator op;
  const ThrNode *left, *right;
  ThrValue constant;       /* a string is the node's own, and NUL-terminated */
  guint name;              /* in the syntax's `names` */
  ThrTextPattern *pattern; /* of a match, made from `right` */
  gsize start, end;
};

typedef struct
{
  char *text;
  gboolean is_quoted; /* so it is a field, even if it is called CPU */
  gsize start, end;   /* of its first use */
} ThrName;

typedef struct
{
  GArray *events; /* ThrEventPattern */
  GArray *names;  /* ThrName, without repeats */
  GPtrArray *nodes;
  const ThrNode *root;
} ThrSyntax;

/* NULL after adding one fault to @faults. */
ThrSyntax *thr_syntax_parse (const char *text, GArray *faults);
void thr_syntax_free (ThrSyntax *self);

static inline gboolean
thr_node_is_string (const ThrNode *self)
{
  return self->kind == THR_NODE_CONSTANT && self->constant.kind == THR_VALUE_STRING;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrSyntax, thr_syntax_free)
