/* Reads the rows of `ps` as facts about tasks. */

#include "core/import/text/process-dump.h"

#include "core/import/common/scan.h"

typedef void (*RowFunc) (gint32 pid, gint32 second_id, ThrText rest, ThrBuilder *builder);

static ThrText
scan_column (ThrText *rest)
{
  ThrText column = thr_scan_token (rest);

  thr_scan_spaces (rest);
  return column;
}

/* The name follows the state, which is the first column of one letter: those before it can be empty. */
static ThrText
find_name (ThrText rest)
{
  ThrText column;

  do
    column = scan_column (&rest);
  while (rest.length > 0 && !(column.length == 1 && g_ascii_isalpha (column.data[0])));

  /* Kernel threads are in brackets. */
  column = scan_column (&rest);
  if (thr_scan_peek (column, 0) == '[' && thr_scan_suffix (&column, THR_TEXT ("]")))
    thr_scan_take (&column, 1);
  return column;
}

/* USER PID PPID VSZ RSS WCHAN PC S NAME COMM */
static void
add_process (gint32 pid, gint32 parent_pid, ThrText rest, ThrBuilder *builder)
{
  thr_builder_add_process (builder, THR_TIME_AT_END, pid, parent_pid, find_name (rest), THR_TEXT (""));
}

/* USER PID TID CMD */
static void
add_thread (gint32 tgid, gint32 pid, ThrText name, ThrBuilder *builder)
{
  thr_builder_add_thread (builder, THR_TIME_AT_END, pid, tgid, name);
}

/* Before Android 8, `ps -t` gave one table, in which a thread looks like a child process. */
static void
add_name (gint32 pid, gint32 parent_pid, ThrText rest, ThrBuilder *builder)
{
  thr_builder_add_fallback_name (builder, pid, find_name (rest));
}

static RowFunc
get_row_func (ThrText third_heading, ThrText later_headings)
{
  if (thr_text_equal (third_heading, THR_TEXT ("TID")))
    return add_thread;
  if (!thr_text_equal (third_heading, THR_TEXT ("PPID")))
    return NULL;
  return thr_text_has_prefix (later_headings, THR_TEXT ("VSIZE")) ? add_name : add_process;
}

void
thr_text_read_process_dump (ThrText text, ThrBuilder *builder)
{
  RowFunc add_row = NULL;

  while (text.length > 0)
    {
      ThrText rest = thr_text_trim (thr_scan_line (&text));
      ThrText user = scan_column (&rest);
      ThrText first = scan_column (&rest);
      ThrText second = scan_column (&rest);
      guint64 pid;
      guint64 second_id;

      if (thr_text_equal (user, THR_TEXT ("USER")) && thr_text_equal (first, THR_TEXT ("PID")))
        add_row = get_row_func (second, rest);
      else if (add_row != NULL && thr_scan_number (&first, G_MAXINT32, &pid)
               && thr_scan_number (&second, G_MAXINT32, &second_id))
        add_row ((gint32) pid, (gint32) second_id, rest, builder);
    }
}
