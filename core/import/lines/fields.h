/* Finds fields in the text that the kernel prints for a tracepoint. */

#pragma once

#include "core/model/value.h"

/* For one event, and for one type. */
#define THR_TEXT_MAX_FIELDS 256

typedef struct
{
  ThrText key;
  ThrValue value;
} ThrTextField;

/* A growing list of the fields of many events. Start from all zeros. */
typedef struct
{
  ThrTextField *items;
  gsize length;
  gsize capacity;

  /* For text that is not as such in the input. It never moves. */
  char *storage;
  gsize storage_used;
  gsize storage_capacity;
} ThrTextFields;

/* Empties the list, to take the fields of @text_length bytes of text. */
void thr_text_fields_reset (ThrTextFields *self, gsize text_length);
void thr_text_fields_clear (ThrTextFields *self);
void thr_text_fields_grow (ThrTextFields *self);

/* Returns the new field's value, to be filled in. Doing that in place avoids a slow copy. */
static inline ThrValue *
thr_text_fields_add (ThrTextFields *self, ThrText key, ThrValueKind kind)
{
  ThrTextField *field;

  if (G_UNLIKELY (self->length == self->capacity))
    thr_text_fields_grow (self);

  field = &self->items[self->length++];
  field->key = key;
  field->value.kind = kind;
  return &field->value;
}

static inline void
thr_text_fields_add_value (ThrTextFields *self, ThrText key, ThrValue value)
{
  *thr_text_fields_add (self, key, value.kind) = value;
}

static inline void
thr_text_fields_add_string (ThrTextFields *self, ThrText key, ThrText string)
{
  thr_text_fields_add (self, key, THR_VALUE_STRING)->as_string = string;
}

static inline void
thr_text_fields_add_integer (ThrTextFields *self, ThrText key, gint64 integer)
{
  thr_text_fields_add (self, key, THR_VALUE_SIGNED)->as_signed = integer;
}

/* Under trace-cmd -R a name with an odd byte, even after its end, comes as "ARRAY[61, 00]".
 * Returns what that spells, or any other @text as it is. */
ThrText thr_text_fields_decode_name (ThrTextFields *self, ThrText text);

/* Takes a number as the kernel's `fields` option prints it: "0x1005 (4101)". */
gboolean thr_text_lex_restated_number (ThrText *text, ThrValue *value);

/* Adds the fields of any text: "key=value", "key = value," or, failing those, "key 12". */
void thr_text_fields_add_pairs (ThrTextFields *self, ThrText text);

/* Adds the arguments of a system call: "fd: 3, buf: 0x7ffd0000", or those as pairs. */
void thr_text_fields_add_arguments (ThrTextFields *self, ThrText rest);

/* Adds the fields of the tracepoint called @event, by its known layout if @text has that.
 * Returns a shape, or NULL: events of the same shape have the same keys in the same order. */
gconstpointer thr_text_fields_add_tracepoint (ThrTextFields *self, ThrText event, ThrText text);
