/* An expression as a tree, before it has met a trace. */

#pragma once

#include "core/base/text.h"
#include "core/model/event-type.h"
#include "core/model/value.h"

#include <glib.h>

/* Something wrong with an expression, and where. */

typedef enum
{
  THR_FAULT_SYNTAX,
  THR_FAULT_UNKNOWN_EVENT, /* one of its event patterns names nothing in the trace */
  THR_FAULT_UNKNOWN_FIELD, /* no type that it names has the field */
} ThrFaultKind;

typedef struct
{
  ThrFaultKind kind;
  gsize start, end; /* bytes of the expression's text; equal where something is missing */
  char *message;    /* printable */
} ThrFault;

/* An empty array that owns its ThrFault. */
GArray *thr_faults_new (void);

void thr_faults_add (GArray *faults, ThrFaultKind kind, gsize start, gsize end, const char *format, ...)
    G_GNUC_PRINTF (5, 6);

/* Adds a syntax fault and evaluates to FALSE, like thr_fail(). */
#define thr_fail_syntax(faults, start, end, ...)                                                             \
  (thr_faults_add ((faults), THR_FAULT_SYNTAX, (start), (end), __VA_ARGS__), FALSE)

/* "“TEXT”, column 15: MESSAGE", for where the place cannot be marked in @text itself. */
char *thr_fault_format (const ThrFault *self, const char *text);

/* One name, glob or regex of event types, from the part of an expression before its colon. */
typedef struct
{
  char *text;
  gsize start, end; /* in the expression */

  /* Only for a pattern with `.*` in it. Without a slash, `name` also serves for the system. */
  GRegex *system, *name;
} ThrEventPattern;

/* The offset of the colon that ends the events of the expression @text, or -1. */
gssize thr_event_patterns_find_end (const char *text);

/* Whether it has an operator but names no events, as “CPU != 3” does, and so is about all of them. */
gboolean thr_is_bare_condition (const char *text);

/* A new array that owns the ThrEventPattern of the first @length bytes of @text, or NULL
 * after adding to @faults. With a @length of -1 they match every event. */
GArray *thr_event_patterns_parse (const char *text, gssize length, GArray *faults);

gboolean thr_event_pattern_matches (const ThrEventPattern *self, const ThrEventType *type);

/* Appends a pattern for @type, with its system if @with_system and it has one. */
void thr_event_pattern_append (GString *string, const ThrEventType *type, gboolean with_system);

/* The right side of `~` and `=~`: a glob, which must match all of a text, or a regex,
 * which may match anywhere in it. */

typedef struct _ThrTextPattern ThrTextPattern;

/* One thread's memory of recent answers. Most texts are task names, which repeat. */
typedef struct _ThrMatchCache ThrMatchCache;

/* @text may be any bytes. @cache must not outlive the patterns that it was used with. */
gboolean thr_text_pattern_matches (const ThrTextPattern *self, ThrText text, ThrMatchCache *cache);

ThrMatchCache *thr_match_cache_new (void);
void thr_match_cache_free (ThrMatchCache *self);

/* C's operators on the values of fields, as on a machine whose int has 64 bits and
 * wraps. Nothing is undefined. Text that spells a number counts as that number; where
 * there is no number, the result has no value, and is unequal to everything. */

typedef enum
{
  THR_OP_OR,
  THR_OP_AND,

  THR_OP_GLOB,
  THR_OP_REGEX,
  THR_OP_NOT_REGEX,

  THR_OP_EQUAL, /* the first comparison */
  THR_OP_UNEQUAL,
  THR_OP_LESS,
  THR_OP_LESS_OR_EQUAL,
  THR_OP_GREATER,
  THR_OP_GREATER_OR_EQUAL,

  THR_OP_ADD, /* the first arithmetic operator */
  THR_OP_SUBTRACT,
  THR_OP_MULTIPLY,
  THR_OP_DIVIDE,
  THR_OP_REMAINDER,
  THR_OP_BIT_OR,
  THR_OP_BIT_XOR,
  THR_OP_BIT_AND,
  THR_OP_SHIFT_LEFT,
  THR_OP_SHIFT_RIGHT,
} ThrOperator;

static inline gboolean
thr_operator_is_match (ThrOperator self)
{
  return self >= THR_OP_GLOB && self < THR_OP_EQUAL;
}

static inline gboolean
thr_operator_is_arithmetic (ThrOperator self)
{
  return self >= THR_OP_ADD;
}

/* Whether it is a number other than zero, or text that is not empty. */
gboolean thr_value_is_true (const ThrValue *self);

gboolean thr_operator_compare (ThrOperator self, const ThrValue *left, const ThrValue *right);

/* Returns FALSE for a division by zero. */
gboolean
thr_operator_calculate (ThrOperator self, const ThrValue *left, const ThrValue *right, ThrValue *result);

/* How numbers, strings and names are spelled in an expression, read and written. */

static inline gboolean
thr_is_name_start (char character)
{
  return g_ascii_isalpha (character) || character == '_';
}

static inline gboolean
thr_is_name_character (char character)
{
  return g_ascii_isalnum (character) || character == '_' || character == '.';
}

/* What is between the quotation mark at *@position and the next one like it. */
gboolean thr_literal_read_quoted (const char *text, gsize *position, GString *contents, GArray *faults);

/* These append printable text that reads back as what they were given. An array is
 * written as a string, and @value must not be THR_VALUE_NONE. */
void thr_literal_append_value (GString *string, const ThrValue *value);
void thr_literal_append_name (GString *string, const char *name);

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

typedef struct _ThrSyntaxNode ThrSyntaxNode;

struct _ThrSyntaxNode
{
  ThrNodeKind kind;
  ThrOperator op;
  const ThrSyntaxNode *left, *right;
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
  const ThrSyntaxNode *root;
} ThrSyntax;

/* NULL after adding one fault to @faults. */
ThrSyntax *thr_syntax_parse (const char *text, GArray *faults);
void thr_syntax_free (ThrSyntax *self);

static inline gboolean
thr_node_is_string (const ThrSyntaxNode *self)
{
  return self->kind == THR_NODE_CONSTANT && self->constant.kind == THR_VALUE_STRING;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrSyntax, thr_syntax_free)
