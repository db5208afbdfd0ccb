/* Compiles a print format into pieces of literal text, each followed by a step. */

#include "core/import/dat/format/formatter.h"

#include "core/base/reader.h"
#include "core/base/text.h"
#include "core/import/dat/format/argument-parser.h"
#include "core/import/dat/format/argument.h"
#include "core/import/dat/format/pointee.h"

#include <event-parse.h>

/* Has libtraceevent write the conversions that we have no code for.
 *
 * The library crashes on damaged formats and records, and is not thread-safe. So it
 * never sees either: it gets a format that we wrote, of one conversion from a fixed
 * list, and a copy of the value in a record of just the size that the format says. */

typedef struct _ThrLibraryFormat ThrLibraryFormat;

#define SOCKET_ADDRESS_SIZE 28

/* The library's parser keeps its state in statics, and printing writes to caches. */
G_LOCK_DEFINE_STATIC (library);

typedef struct
{
  const char *extension;
  guint8 size;
} Extension;

static const Extension extensions[] = {
  { "i4", 4 },
  { "I4b", 4 },
  { "I4h", 4 },
  { "I4l", 4 },
  { "I4n", 4 },
  { "i6", 16 },
  { "I6", 16 },
  { "IS", SOCKET_ADDRESS_SIZE },
  { "ISc", SOCKET_ADDRESS_SIZE },
  { "ISp", SOCKET_ADDRESS_SIZE },
  { "ISpc", SOCKET_ADDRESS_SIZE },
  { "MF", 6 },
  { "MR", 6 },
  { "mR", 6 },
  { "U", 16 },
  { "Ub", 16 },
  { "UB", 16 },
  { "Ul", 16 },
  { "UL", 16 },
};

typedef struct
{
  guint64 common_type;
  guint16 value[SOCKET_ADDRESS_SIZE / 2];
} Payload;

struct _ThrLibraryFormat
{
  struct tep_handle *handle;
  gsize size;
  gboolean big_endian;
};

static struct tep_handle *
create_handle (const Extension *extension, gboolean big_endian)
{
  g_autofree char *format =
      g_strdup_printf ("name: value\nID: 0\nformat:\n"
                       "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n\n"
                       "\tfield:u8 value[%u];\toffset:%zu;\tsize:%u;\tsigned:0;\n\n"
                       "print fmt: \"%%p%s\", REC->value\n",
                       extension->size, offsetof (Payload, value), extension->size, extension->extension);
  struct tep_handle *handle = tep_alloc ();

  if (handle == NULL)
    return NULL;

  tep_set_file_bigendian (handle, big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
  if (tep_parse_event (handle, format, strlen (format), "thresher") != 0)
    g_clear_pointer (&handle, tep_free);
  return handle;
}

/* NULL unless the library knows %p with @extension. The result is never freed. */
static const ThrLibraryFormat *
library_format_get (const char *extension, gboolean big_endian)
{
  /* A file may ask for each many thousand times. */
  static ThrLibraryFormat formats[G_N_ELEMENTS (extensions)][2];

  for (gsize i = 0; i < G_N_ELEMENTS (extensions); i++)
    if (g_str_equal (extension, extensions[i].extension))
      {
        ThrLibraryFormat *format = &formats[i][big_endian != FALSE];
        gboolean is_usable;

        G_LOCK (library);
        if (format->handle == NULL)
          *format = (ThrLibraryFormat){ create_handle (&extensions[i], big_endian), extensions[i].size,
                                        big_endian };
        is_usable = format->handle != NULL;
        G_UNLOCK (library);
        return is_usable ? format : NULL;
      }
  return NULL;
}

/* May be called from any thread. Returns FALSE if there are too few @bytes. */
static gboolean
library_format_append (const ThrLibraryFormat *self, ThrText bytes, GString *string)
{
  gboolean is_socket_address = self->size == SOCKET_ADDRESS_SIZE;
  Payload payload = { 0 };
  struct tep_record record = { .data = &payload, .size = sizeof payload };
  struct trace_seq text;

  /* A socket address is as long as its family needs. */
  if (bytes.length < (is_socket_address ? sizeof (guint16) : self->size))
    return FALSE;
  memcpy (payload.value, bytes.data, MIN (bytes.length, self->size));

  /* The library reads the family in this machine's byte order. */
  if (is_socket_address)
    payload.value[0] = thr_load_u16 (bytes.data, self->big_endian);

  trace_seq_init (&text);
  G_LOCK (library);
  tep_print_event (self->handle, &text, &record, "%s", TEP_PRINT_INFO);
  G_UNLOCK (library);

  thr_string_append (string, (ThrText){ text.buffer, text.len });
  trace_seq_destroy (&text);
  return TRUE;
}

/* One conversion of a print format with its arguments, ready to run. */

typedef struct _ThrStep ThrStep;
typedef void (*ThrStepFunc) (const ThrStep *self, ThrEvaluation *evaluation, GString *string);

struct _ThrStep
{
  /* Set these; the step owns the arguments. */
  ThrConversion conversion;
  ThrArgument *value;
  ThrArgument *width; /* for a '*' */
  ThrArgument *precision;

  ThrStepFunc append;
  ThrPointeeFunc append_pointee;
  const ThrLibraryFormat *library_format;
};

static ThrConversion
resolve_stars (const ThrStep *self, ThrEvaluation *evaluation)
{
  ThrConversion conversion = self->conversion;

  if (self->width != NULL)
    thr_conversion_set_width (&conversion, thr_argument_get_number (self->width, evaluation));
  if (self->precision != NULL)
    thr_conversion_set_precision (&conversion, thr_argument_get_number (self->precision, evaluation));
  return conversion;
}

static void
append_number (const ThrStep *self, ThrEvaluation *evaluation, GString *string)
{
  ThrConversion conversion = resolve_stars (self, evaluation);

  thr_conversion_append_number (&conversion, evaluation->kernel,
                                thr_argument_get_number (self->value, evaluation), string);
}

static void
append_text (const ThrStep *self, ThrEvaluation *evaluation, GString *string)
{
  ThrConversion conversion = resolve_stars (self, evaluation);
  gsize start = string->len;

  thr_argument_append (self->value, evaluation, string);
  thr_conversion_fit_text (&conversion, string, start);
}

static void
append_pointee (const ThrStep *self, ThrEvaluation *evaluation, GString *string)
{
  ThrConversion conversion = resolve_stars (self, evaluation);

  if (!self->append_pointee (&conversion, evaluation->kernel,
                             thr_argument_get_bytes (self->value, evaluation), string))
    evaluation->failed = TRUE;
}

static void
append_with_library (const ThrStep *self, ThrEvaluation *evaluation, GString *string)
{
  if (!library_format_append (self->library_format, thr_argument_get_bytes (self->value, evaluation), string))
    evaluation->failed = TRUE;
}

static void
append_field (const ThrStep *self, ThrEvaluation *evaluation, GString *string)
{
  ThrValue value = thr_record_get_value (evaluation->record, self->value->field);

  if (self->value->field->kind == THR_FIELD_ADDRESS && thr_value_is_integer (&value))
    thr_string_append_address (string, value.as_unsigned);
  else
    thr_value_append (&value, string);
}

/* %d and %u */
static void
append_decimal (const ThrStep *self, ThrEvaluation *evaluation, GString *string)
{
  guint64 value =
      thr_c_type_convert (self->conversion.type, thr_argument_get_number (self->value, evaluation));

  if (self->conversion.type.is_signed)
    thr_string_append_signed (string, (gint64) value);
  else
    thr_string_append_unsigned (string, value);
}

/* %03d */
static void
append_zero_filled (const ThrStep *self, ThrEvaluation *evaluation, GString *string)
{
  guint64 value =
      thr_c_type_convert (self->conversion.type, thr_argument_get_number (self->value, evaluation));

  if ((gint64) value >= 0)
    thr_string_append_padded (string, value, self->conversion.width, '0');
  else
    append_number (self, evaluation, string);
}

/* %x and %08x */
static void
append_hex (const ThrStep *self, ThrEvaluation *evaluation, GString *string)
{
  guint64 value =
      thr_c_type_convert (self->conversion.type, thr_argument_get_number (self->value, evaluation));

  thr_string_append_hex (string, value, MAX (self->conversion.width, 1));
}

/* %s, of a string in the record or the format */
static void
append_string (const ThrStep *self, ThrEvaluation *evaluation, GString *string)
{
  thr_append_c_string (string, thr_argument_get_bytes (self->value, evaluation));
}

/* Any other %s */
static void
append_whole_text (const ThrStep *self, ThrEvaluation *evaluation, GString *string)
{
  thr_argument_append (self->value, evaluation, string);
}

static gboolean
prepare_pointee (ThrStep *self, const ThrKernel *kernel)
{
  self->append_pointee = thr_pointee_find_func (self->conversion.extension);
  if (self->append_pointee != NULL)
    {
      self->append = append_pointee;
      return TRUE;
    }

  self->append = append_with_library;
  self->library_format = library_format_get (self->conversion.extension, kernel->big_endian);
  return self->library_format != NULL;
}

static ThrStepFunc
choose_for_text (const ThrStep *self)
{
  if (self->conversion.width != THR_CONVERSION_UNSET || self->conversion.precision != THR_CONVERSION_UNSET)
    return append_text;
  return thr_argument_is_bytes (self->value) ? append_string : append_whole_text;
}

static ThrStepFunc
choose_for_number (const ThrConversion *conversion)
{
  gboolean has_width = conversion->width != THR_CONVERSION_UNSET;

  if (conversion->precision != THR_CONVERSION_UNSET || conversion->width == THR_CONVERSION_STAR
      || conversion->sign != 0 || conversion->is_left || conversion->is_alternate)
    return append_number;

  if (conversion->letter == 'x' && (!has_width || conversion->is_zero_filled))
    return append_hex;
  if (has_width && conversion->is_zero_filled && strchr ("diu", conversion->letter) != NULL)
    return append_zero_filled;
  return !has_width && strchr ("diu", conversion->letter) != NULL ? append_decimal : append_number;
}

/* Chooses the quickest `append`. Returns FALSE if an argument is missing or does not
 * suit the conversion. */
static gboolean
step_prepare (ThrStep *self, const ThrKernel *kernel)
{
  ThrConversion *conversion = &self->conversion;

  /* The size of a bitmap is often a variable of the kernel's. Its other bits are clear. */
  if (conversion->extension[0] == 'b' && conversion->width == THR_CONVERSION_STAR && self->width == NULL)
    conversion->width = THR_CONVERSION_UNSET;

  if (self->value == NULL
      || (conversion->width == THR_CONVERSION_STAR && !thr_argument_is_number (self->width))
      || (conversion->precision == THR_CONVERSION_STAR && !thr_argument_is_number (self->precision)))
    return FALSE;

  if (conversion->letter == 's')
    self->append = choose_for_text (self);
  else if (thr_argument_is_number (self->value))
    self->append = choose_for_number (conversion);
  else
    return conversion->letter == 'p' && thr_argument_is_bytes (self->value) && prepare_pointee (self, kernel);
  return TRUE;
}

/* Makes a step that shows @field as it is. */
static void
step_init_for_field (ThrStep *self, const ThrField *field)
{
  *self = (ThrStep){ .value = thr_argument_new_field (field, FALSE), .append = append_field };
}

static void
step_clear (ThrStep *self)
{
  g_clear_pointer (&self->value, thr_argument_free);
  g_clear_pointer (&self->width, thr_argument_free);
  g_clear_pointer (&self->precision, thr_argument_free);
}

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
  step_clear (&((Piece *) piece)->step);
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

  if (step_prepare (&step, self->kernel))
    {
      add_piece (self->formatter, &step);
      note_uses (self, taken, USE_SHOWN);
    }
  else
    {
      step_clear (&step);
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
        step_init_for_field (&step, field);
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
