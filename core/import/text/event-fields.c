/* Gives each kind of event the fields that it has in a trace.dat. */

#include "core/import/common/scan.h"
#include "core/import/text/line.h"

static void
add_tracepoint (ThrTextLine *line, ThrTextFields *fields)
{
  line->shape = thr_text_fields_add_tracepoint (fields, line->name, line->info);
}

static void
add_print (ThrTextLine *line, ThrTextFields *fields)
{
  thr_text_fields_add_string (fields, THR_TEXT ("ip"), line->symbol);
  thr_text_fields_add_string (fields, THR_TEXT ("buf"), line->info);
}

static void
add_nothing (ThrTextLine *line, ThrTextFields *fields)
{
}

/* "f <-parent", trace-cmd's "f <-- parent", or "ip=f parent_ip=parent". */
static void
add_function (ThrTextLine *line, ThrTextFields *fields)
{
  ThrText rest = line->info;
  guint64 count;

  if (thr_text_has_prefix (rest, THR_TEXT ("ip=")))
    {
      thr_text_fields_add_pairs (fields, rest);
      return;
    }

  if (!thr_text_has_prefix (rest, THR_TEXT ("<-")))
    thr_text_fields_add_string (fields, THR_TEXT ("ip"), thr_text_scan_symbol (&rest));
  if (thr_scan_past (&rest, THR_TEXT ("<-"), NULL))
    {
      thr_scan_literal (&rest, THR_TEXT ("- "));
      thr_text_fields_add_string (fields, THR_TEXT ("parent_ip"), thr_text_scan_symbol (&rest));
    }
  if (thr_scan_literal (&rest, THR_TEXT (" (repeats: ")) && thr_scan_number (&rest, G_MAXINT64, &count))
    thr_text_fields_add_integer (fields, THR_TEXT ("count"), (gint64) count);
}

static void
add_arguments (ThrTextLine *line, ThrTextFields *fields)
{
  thr_text_fields_add_arguments (fields, line->info);
}

/* The result is printed in hex, but is signed. */
static void
add_result (ThrTextLine *line, ThrTextFields *fields)
{
  ThrText rest = line->info;
  ThrText before;
  guint64 result;

  if (thr_scan_past (&rest, THR_TEXT ("ret="), &before))
    thr_text_fields_add_pairs (fields, before);

  if (thr_text_has_prefix (rest, THR_TEXT ("0x")) && thr_scan_hex (&rest, &result))
    thr_text_fields_add_integer (fields, THR_TEXT ("ret"), (gint64) result);
  else
    thr_text_fields_add_value (fields, THR_TEXT ("ret"), thr_value_parse (thr_text_trim (rest)));
}

/* On an entry, `duration` tells trackers that no exit will follow. */
static void
add_call (ThrTextLine *line, ThrTextFields *fields)
{
  if (line->symbol.length > 0)
    thr_text_fields_add_string (fields, THR_TEXT ("func"), line->symbol);
  thr_text_fields_add_integer (fields, THR_TEXT ("depth"), line->depth);
  if (line->body == THR_BODY_LEAF_CALL
      || (line->body == THR_BODY_RETURN && line->duration != THR_TEXT_NO_TIME))
    thr_text_fields_add_integer (fields, THR_TEXT ("duration"), MAX (line->duration, 0));
  thr_text_add_call_notes (line, fields);
}

void
thr_text_add_event_fields (ThrTextLine *line, ThrTextFields *fields)
{
  static void (*const handlers[]) (ThrTextLine *, ThrTextFields *) = {
    [THR_BODY_FIELDS] = add_tracepoint,      [THR_BODY_MARKER] = add_print,
    [THR_BODY_MESSAGE] = add_print,          [THR_BODY_STACK] = add_nothing,
    [THR_BODY_FUNCTION] = add_function,      [THR_BODY_SYSCALL_ENTRY] = add_arguments,
    [THR_BODY_SYSCALL_EXIT] = add_result,    [THR_BODY_CALL] = add_call,
    [THR_BODY_LEAF_CALL] = add_call,         [THR_BODY_RETURN] = add_call,
    [THR_BODY_STACK_FIELD] = add_tracepoint,
  };

  handlers[line->body](line, fields);
}
