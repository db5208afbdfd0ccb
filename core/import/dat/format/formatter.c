/* Compiles a print format into pieces of literal text, each followed by a step. */

#include "core/import/dat/format/formatter.h"

#include "core/import/dat/format/argument-parser.h"
#include "core/import/dat/format/step.h"

/* Each is several times the most that a kernel has been seen to need. */
#define MAX_FORMAT_LENGTH (1 << 17)
#define MAX_PIECES 4096

/* Literals are short, so copying whole blocks inline beats a call of memcpy(). */
#define BLOCK_SIZE 16

typedef struct
{
  gsize literal_end; /* in `literals`; it starts where that of the piece before ends */
  ThrStep step;
} Piece;

struct _ThrFormatter
{
  GString *literals;  /* with a spare block at the end */
  gsize literals_end; /* what is left after the last piece ends the text */
  GArray *pieces;
  gboolean is_complete;
};

/* How a field has been used so far. */
enum
{
  USE_SHOWN = 1 << 0,
  USE_LOST = 1 << 1,
};

typedef struct
{
  ThrFormatter *formatter;
  const ThrKernel *kernel;
  ThrArgumentScope scope;
  ThrTokens arguments; /* those that no conversion has taken yet */
  guint8 *field_uses;
} Compiler;

static void
clear_piece (gpointer piece)
{
  thr_step_clear (&((Piece *) piece)->step);
}

static void
add_piece (ThrFormatter *self, const ThrStep *step)
{
  Piece piece = { self->literals->len, *step };

  g_array_append_val (self->pieces, piece);
}

static ThrArgument *
take_argument (Compiler *self)
{
  return thr_argument_parse (thr_tokens_split (&self->arguments, ","), &self->scope);
}

/* A field is named after "REC->", or alone in the brackets of a helper. */
static void
note_uses (Compiler *self, ThrTokens tokens, guint use)
{
  while (!thr_tokens_is_empty (&tokens))
    if (thr_tokens_accept (&tokens, "->") || thr_tokens_accept (&tokens, "("))
      {
        ThrTokens name = tokens;
        const ThrField *field = thr_argument_scope_take_field (&self->scope, &name);

        if (field != NULL)
          self->field_uses[field->index] |= use;
      }
    else
      thr_tokens_take (&tokens);
}

static void
compile_conversion (Compiler *self, const ThrConversion *conversion)
{
  ThrStep step = { .conversion = *conversion };
  ThrTokens taken = self->arguments;

  if (conversion->width == THR_CONVERSION_STAR)
    step.width = take_argument (self);
  if (conversion->precision == THR_CONVERSION_STAR)
    step.precision = take_argument (self);
  step.value = take_argument (self);
  taken.end = self->arguments.next;

  if (thr_step_prepare (&step, self->kernel))
    {
      add_piece (self->formatter, &step);
      note_uses (self, taken, USE_SHOWN);
    }
  else
    {
      thr_step_clear (&step);
      g_string_append_c (self->formatter->literals, '?');
      self->formatter->is_complete = FALSE;
      note_uses (self, taken, USE_LOST);
    }
}

static gboolean
compile_format (Compiler *self, ThrText format)
{
  ThrFormatter *formatter = self->formatter;

  while (format.length > 0 && format.data[format.length - 1] == '\n')
    format.length--;

  while (format.length > 0)
    {
      gsize length = format.length;
      ThrText literal = thr_text_split (&format, '%');
      ThrConversion conversion;

      thr_string_append (formatter->literals, literal);
      if (literal.length == length)
        break;

      if (!thr_conversion_parse (&format, self->kernel->long_size, &conversion)
          || formatter->pieces->len == MAX_PIECES)
        return FALSE;

      if (conversion.letter == '%')
        g_string_append_c (formatter->literals, '%');
      else
        compile_conversion (self, &conversion);
    }
  return formatter->is_complete || formatter->pieces->len > 0;
}

static void
add_lost_fields (Compiler *self)
{
  const GPtrArray *fields = self->scope.type->fields;

  for (guint i = 0; i < fields->len; i++)
    if (self->field_uses[i] == USE_LOST)
      {
        const ThrField *field = g_ptr_array_index (fields, i);
        ThrStep step;

        g_string_append_printf (self->formatter->literals, " %s=", field->name);
        thr_step_init_for_field (&step, field);
        add_piece (self->formatter, &step);
      }
}

ThrFormatter *
thr_formatter_new (ThrText print_format, const ThrEventType *type, const ThrKernel *kernel)
{
  g_autoptr (ThrFormatter) self = g_new (ThrFormatter, 1);
  g_autoptr (GString) format = g_string_new (NULL);
  g_autoptr (GArray) tokens = NULL;
  g_autofree guint8 *field_uses = g_new0 (guint8, type->fields->len);
  Compiler compiler = {
    self, kernel, { type, kernel->long_size, kernel->big_endian }, .field_uses = field_uses
  };

  self->literals = g_string_new (NULL);
  self->pieces = g_array_new (FALSE, FALSE, sizeof (Piece));
  self->is_complete = TRUE;
  g_array_set_clear_func (self->pieces, clear_piece);

  if (print_format.length > MAX_FORMAT_LENGTH)
    return NULL;

  tokens = thr_tokens_scan (print_format, &compiler.arguments);
  if (!thr_tokens_take_strings (&compiler.arguments, format)
      || !(thr_tokens_accept (&compiler.arguments, ",") || thr_tokens_is_empty (&compiler.arguments))
      || !compile_format (&compiler, thr_text_from_string (format->str)))
    return NULL;

  add_lost_fields (&compiler);
  self->literals_end = self->literals->len;
  memset (thr_string_extend (self->literals, BLOCK_SIZE), 0, BLOCK_SIZE);
  return g_steal_pointer (&self);
}

void
thr_formatter_free (ThrFormatter *self)
{
  g_string_free (self->literals, TRUE);
  g_array_unref (self->pieces);
  g_free (self);
}

gboolean
thr_formatter_is_complete (const ThrFormatter *self)
{
  return self->is_complete;
}

static inline void
append_literal (const ThrFormatter *self, gsize start, gsize end, GString *string)
{
  const char *from = self->literals->str + start;
  char *to = thr_string_extend (string, end - start + BLOCK_SIZE);

  for (gsize i = 0; i < end - start; i += BLOCK_SIZE)
    memcpy (to + i, from + i, BLOCK_SIZE);
  to[end - start] = '\0';
  string->len -= BLOCK_SIZE;
}

gboolean
thr_formatter_append (const ThrFormatter *self, ThrKernel *kernel, const ThrRecord *record, GString *string)
{
  ThrEvaluation evaluation = { kernel, record };
  gsize limit = string->len + THR_MAX_INFO_LENGTH;
  gsize position = 0;

  for (guint i = 0; i < self->pieces->len; i++)
    {
      const Piece *piece = &g_array_index (self->pieces, Piece, i);

      append_literal (self, position, piece->literal_end, string);
      position = piece->literal_end;

      piece->step.append (&piece->step, &evaluation, string);
      if (evaluation.failed || string->len > limit)
        return FALSE;
    }

  append_literal (self, position, self->literals_end, string);
  return TRUE;
}
