/* The ways to run a conversion, from the general to those for what is most common. */

#include "core/import/dat/format/step.h"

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
  if (!thr_library_format_append (self->library_format, thr_argument_get_bytes (self->value, evaluation),
                                  string))
    evaluation->failed = TRUE;
}

static void
append_field (const ThrStep *self, ThrEvaluation *evaluation, GString *string)
{
  ThrValue value = thr_record_get_value (evaluation->record, self->value->field);

  if (self->value->field->kind == THR_FIELD_ADDRESS && thr_value_is_integer (&value))
    thr_append_address (string, value.as_unsigned);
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

  thr_append_hex (string, value, MAX (self->conversion.width, 1));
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
  self->library_format = thr_library_format_get (self->conversion.extension, kernel->big_endian);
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

gboolean
thr_step_prepare (ThrStep *self, const ThrKernel *kernel)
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

void
thr_step_init_for_field (ThrStep *self, const ThrField *field)
{
  *self = (ThrStep){ .value = thr_argument_new_field (field, FALSE), .append = append_field };
}

void
thr_step_clear (ThrStep *self)
{
  g_clear_pointer (&self->value, thr_argument_free);
  g_clear_pointer (&self->width, thr_argument_free);
  g_clear_pointer (&self->precision, thr_argument_free);
}
