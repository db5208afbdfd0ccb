/* Reads a frame from both ends, since a symbol and a path may hold anything. */

#include "core/import/perf/frame.h"

#include "core/import/common/scan.h"

#define UNKNOWN "[unknown]"
#define LOWEST_KERNEL_ADDRESS G_GUINT64_CONSTANT (0xffff000000000000)

static gboolean
scan_address (ThrText *rest, guint64 *address)
{
  thr_scan_spaces (rest);
  return thr_scan_hex (rest, address) && (thr_scan_spaces (rest) || rest->length == 0);
}

gboolean
thr_perf_is_frame (ThrText text)
{
  guint64 address;

  return scan_address (&text, &address);
}

/* The object is the last balanced "(...)". Without a space before it, it is a list of arguments. */
static gboolean
take_object (ThrText *rest, ThrText *object)
{
  gsize depth = 0;

  if (rest->length == 0 || rest->data[rest->length - 1] != ')')
    return FALSE;

  for (gsize i = rest->length; i-- > 0;)
    if (rest->data[i] == ')')
      depth++;
    else if (rest->data[i] == '(' && --depth == 0)
      {
        if (i > 0 && !thr_scan_is_space (rest->data[i - 1]))
          return FALSE;

        *object = (ThrText){ rest->data + i + 1, rest->length - i - 2 };
        rest->length = i;
        thr_scan_trailing_spaces (rest);
        return TRUE;
      }
  return FALSE;
}

static ThrText
remove_offset (ThrText symbol)
{
  ThrText rest = symbol;

  while (rest.length > 0 && g_ascii_isxdigit (rest.data[rest.length - 1]))
    rest.length--;
  return thr_scan_suffix (&rest, THR_TEXT ("+0x")) ? rest : symbol;
}

gboolean
thr_perf_frame_parse (ThrPerfFrame *self, ThrText text)
{
  if (!scan_address (&text, &self->address))
    return FALSE;

  thr_scan_trailing_spaces (&text);
  self->object = THR_TEXT ("");
  self->has_object = take_object (&text, &self->object);
  self->symbol = remove_offset (text);

  if (thr_scan_equal (self->object, THR_TEXT (UNKNOWN))
      || thr_scan_equal (self->object, THR_TEXT ("inlined")))
    self->object.length = 0;
  if (self->object.length > 0 && thr_scan_equal (self->symbol, THR_TEXT (UNKNOWN)))
    self->symbol.length = 0;
  return TRUE;
}

gboolean
thr_perf_frame_is_in_kernel (const ThrPerfFrame *self)
{
  return self->address >= LOWEST_KERNEL_ADDRESS || thr_scan_has_prefix (self->object, THR_TEXT ("[kernel."))
         || thr_scan_has_prefix (self->object, THR_TEXT ("[guest.kernel."));
}

ThrText
thr_perf_frame_get_name (const ThrPerfFrame *self, GString *scratch)
{
  const char *slash;

  if (self->symbol.length > 0)
    return self->symbol;

  if (self->object.length == 0)
    {
      g_string_printf (scratch, "0x%" G_GINT64_MODIFIER "x", self->address);
      return thr_text_from_buffer (scratch);
    }

  slash = memrchr (self->object.data, '/', self->object.length);
  g_string_assign (scratch, "[");
  thr_string_append (scratch,
                     thr_text_skip (self->object, slash != NULL ? slash + 1 - self->object.data : 0));
  g_string_append_c (scratch, ']');
  return thr_text_from_buffer (scratch);
}
