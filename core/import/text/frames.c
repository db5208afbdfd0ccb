/* Splits the text of a stack into the names of functions. */

#include "core/import/text/frames.h"

#include "core/import/common/scan.h"
#include "core/import/text/line.h"

/* Returns the function's name, or else its address as a trace.dat shows it, which is in @buffer. */
static ThrText
get_function (ThrText frame, char buffer[static 20])
{
  ThrText rest = frame;
  guint64 address;

  if (thr_scan_character (&rest, '<') && thr_scan_hex (&rest, &address))
    return (ThrText){ buffer, g_snprintf (buffer, 20, "0x%" G_GINT64_MODIFIER "x", address) };

  if (thr_text_equal (frame, THR_TEXT ("[FTRACE TRAMPOLINE]")))
    return frame;

  /* "/lib/libc.so.6[+0x11e2f]" has nothing but the offset to tell frames apart. */
  if (thr_scan_contains (frame, THR_TEXT ("[+0x")))
    return thr_scan_past (&rest, THR_TEXT (" <"), &frame) ? frame : rest;
  return thr_text_scan_symbol (&frame);
}

static void
visit (ThrText frame, gboolean in_kernel, ThrFrameFunc func, gpointer data)
{
  char buffer[20];
  ThrText function = get_function (thr_text_trim (frame), buffer);

  if (function.length > 0)
    func (function, in_kernel, data);
}

void
thr_text_foreach_frame (ThrText text, gboolean in_kernel, ThrFrameFunc func, gpointer data)
{
  ThrText frame;

  if (thr_scan_peek (text, 0) == '<' || thr_scan_contains (text, THR_TEXT ("=>")))
    {
      while (thr_scan_past (&text, THR_TEXT ("=>"), NULL))
        visit (thr_scan_line (&text), in_kernel, func, data);
    }
  else if (!thr_scan_contains (text, THR_TEXT ("caller=")))
    {
      while (thr_scan_past (&text, THR_TEXT (" <= "), &frame))
        visit (frame, in_kernel, func, data);
      visit (text, in_kernel, func, data);
    }
}
