/* An argument of a print format: a C expression over the fields of a record, as a
 * tree that never changes once it is built, so that threads can share it. */

#pragma once

#include "core/import/dat/format/c-type.h"
#include "core/import/dat/format/kernel.h"

typedef enum
{
  /* These give a number. */
  THR_OP_CONSTANT,
  THR_OP_FIELD,
  THR_OP_ELEMENT, /* bytes[number] */
  THR_OP_LENGTH,  /* of bytes */
  THR_OP_CAST,
  THR_OP_SWAP_BYTES,
  THR_OP_CHOOSE_NUMBER,
  THR_OP_LOGICAL_AND,
  THR_OP_LOGICAL_OR,
  THR_OP_ADD,
  THR_OP_SUBTRACT,
  THR_OP_MULTIPLY,
  THR_OP_DIVIDE,
  THR_OP_REMAINDER,
  THR_OP_AND,
  THR_OP_OR,
  THR_OP_XOR,
  THR_OP_SHIFT_LEFT,
  THR_OP_SHIFT_RIGHT,
  THR_OP_EQUAL,
  THR_OP_NOT_EQUAL,
  THR_OP_LESS,
  THR_OP_LESS_OR_EQUAL,
  THR_OP_GREATER,
  THR_OP_GREATER_OR_EQUAL,

  /* These give bytes, which C would pass as a pointer. */
  THR_OP_LITERAL,
  THR_OP_FIELD_BYTES,
  THR_OP_ADVANCE, /* bytes + number */
  THR_OP_CHOOSE_BYTES,

  /* These make text. */
  THR_OP_CHOOSE_TEXT,
  THR_OP_FLAGS,      /* number, separator */
  THR_OP_SYMBOLIC,   /* number */
  THR_OP_HEX,        /* bytes, length */
  THR_OP_HEX_STRING, /* bytes, length */
  THR_OP_ARRAY,      /* bytes, count, size of an element */
  THR_OP_BITMASK,    /* bytes */
  THR_OP_STACK,      /* bytes */
} ThrOp;

typedef struct
{
  guint64 value;
  char *name;
} ThrNamedValue;

typedef struct _ThrArgument ThrArgument;

struct _ThrArgument
{
  ThrOp op;
  ThrCType type;          /* of the number, or of an element of the bytes */
  guint8 is_wide_pointer; /* arithmetic on it goes by a size that we do not know */
  guint8 height;
  ThrArgument *operands[3];

  guint64 constant;
  const ThrField *field;
  GString *literal;
  GArray *names; /* ThrNamedValue */
};

/* One record being printed. Whatever C would crash on, such as a zero divisor or a
 * read past the record, sets `failed` and gives an empty result. */
typedef struct
{
  ThrKernel *kernel;
  const ThrRecord *record;
  gboolean failed;
} ThrEvaluation;

static inline gboolean
thr_argument_is_number (const ThrArgument *self)
{
  return self != NULL && self->op < THR_OP_LITERAL;
}

static inline gboolean
thr_argument_is_bytes (const ThrArgument *self)
{
  return self != NULL && self->op >= THR_OP_LITERAL && self->op < THR_OP_CHOOSE_TEXT;
}

/* The general cases of the two functions below, which spare a call for most leaves. */
guint64 thr_argument_calculate (const ThrArgument *self, ThrEvaluation *evaluation);
ThrText thr_argument_locate (const ThrArgument *self, ThrEvaluation *evaluation);

static inline gboolean
thr_argument_is_in_record (const ThrArgument *self, const ThrRecord *record)
{
  return self->field->storage == THR_STORAGE_FIXED && self->field->offset + self->field->size <= record->size;
}

G_ALWAYS_INLINE static inline guint64
thr_argument_get_number (const ThrArgument *self, ThrEvaluation *evaluation)
{
  if (self->op == THR_OP_FIELD && thr_argument_is_in_record (self, evaluation->record))
    return thr_load_integer (evaluation->record->data + self->field->offset, self->type.size,
                             self->type.is_signed, self->field->big_endian);
  return self->op == THR_OP_CONSTANT ? self->constant : thr_argument_calculate (self, evaluation);
}

static inline ThrText
thr_argument_get_bytes (const ThrArgument *self, ThrEvaluation *evaluation)
{
  if (self->op == THR_OP_FIELD_BYTES && thr_argument_is_in_record (self, evaluation->record))
    return (ThrText){ (const char *) evaluation->record->data + self->field->offset, self->field->size };
  return self->op == THR_OP_LITERAL ? thr_text_from_buffer (self->literal)
                                    : thr_argument_locate (self, evaluation);
}

/* Appends any argument as %s would. */
void thr_argument_append (const ThrArgument *self, ThrEvaluation *evaluation, GString *string);

/* Building. Each of these takes its operands, and returns NULL if one of them is NULL
 * or does not suit the operation. What is constant is worked out at once. */

ThrArgument *thr_argument_new_constant (guint64 value, ThrCType type);
ThrArgument *thr_argument_new_literal (GString *literal);

/* A number, unless the field is an array or @as_bytes is set. */
ThrArgument *thr_argument_new_field (const ThrField *field, gboolean as_bytes);

/* @op is THR_OP_CAST or THR_OP_SWAP_BYTES. */
ThrArgument *thr_argument_new_unary (ThrOp op, ThrCType type, ThrArgument *operand);
ThrArgument *thr_argument_new_binary (ThrOp op, ThrArgument *left, ThrArgument *right);
ThrArgument *thr_argument_new_choice (ThrArgument *condition, ThrArgument *if_true, ThrArgument *if_false);

/* For the operations of the kernel's helpers. Operands that @op does not use are NULL. */
ThrArgument *thr_argument_new_call (ThrOp op, ThrArgument *first, ThrArgument *second, ThrArgument *third);

/* Gives a THR_OP_FLAGS or THR_OP_SYMBOLIC a name for @value. */
void thr_argument_add_name (ThrArgument *self, guint64 value, const char *name);

void thr_argument_free (ThrArgument *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrArgument, thr_argument_free)
