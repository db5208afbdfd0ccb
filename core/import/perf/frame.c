/* Reads a frame from both ends, since a symbol and a path may hold anything.
 *
 * With no call graph, the frame shares the sample's line with whatever else -F asks for:
 *
 *   [flags] [data address [symbol]] [data source] [weights] [cgroup]  frame  ["=>" target]
 *   [registers] [branches] [instruction] [physical address] [page sizes] [IPC]
 *
 * Only the frame's address has a space of its own before its sixteen columns. */

#include "core/import/perf/frame.h"

#include "core/import/lines/lexer.h"

#define UNKNOWN "[unknown]"
#define LOWEST_KERNEL_ADDRESS G_GUINT64_CONSTANT (0xffff000000000000)

static gboolean
scan_address (ThrText *rest, guint64 *address)
{
  thr_lex_spaces (rest);
  return thr_lex_hex (rest, address) && (thr_lex_spaces (rest) || rest->length == 0);
}

gboolean
thr_perf_is_frame (ThrText text)
{
  guint64 address;

  return scan_address (&text, &address);
}

gboolean
thr_perf_is_padded_frame (ThrText text)
{
  ThrText rest = text;

  thr_lex_spaces (&rest);
  thr_lex_token (&rest);
  return text.length - rest.length > THR_PERF_NUMBER_WIDTH && thr_perf_is_frame (text);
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
        if (i > 0 && !thr_lex_is_space (rest->data[i - 1]))
          return FALSE;

        *object = (ThrText){ rest->data + i + 1, rest->length - i - 2 };
        rest->length = i;
        thr_lex_trailing_spaces (rest);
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
  return thr_lex_suffix (&rest, THR_TEXT ("+0x")) ? rest : symbol;
}

gboolean
thr_perf_frame_parse (ThrPerfFrame *self, ThrText text)
{
  if (!scan_address (&text, &self->address))
    return FALSE;

  thr_lex_trailing_spaces (&text);
  self->object = THR_TEXT ("");
  self->has_object = take_object (&text, &self->object);
  self->symbol = remove_offset (text);
  self->object = remove_offset (self->object);

  if (thr_lex_equal (self->object, THR_TEXT (UNKNOWN)) || thr_lex_equal (self->object, THR_TEXT ("inlined")))
    self->object.length = 0;
  if (self->object.length > 0 && thr_lex_equal (self->symbol, THR_TEXT (UNKNOWN)))
    self->symbol.length = 0;
  return TRUE;
}

gboolean
thr_perf_frame_is_in_kernel (const ThrPerfFrame *self)
{
  return self->address >= LOWEST_KERNEL_ADDRESS || thr_lex_has_prefix (self->object, THR_TEXT ("[kernel."))
         || thr_lex_has_prefix (self->object, THR_TEXT ("[guest.kernel."));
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

/* Such code is named by a map, /tmp/perf-PID.map, or by what `perf inject --jit` writes. */
static gboolean
may_be_compiled_at_run_time (const ThrPerfFrame *self)
{
  const gsize longest_name = sizeof "jitted-4194304-4294967295.so";
  ThrText object = thr_text_skip (self->object, MAX (self->object.length, longest_name) - longest_name);

  return object.length == 0 || thr_lex_suffix (&object, THR_TEXT (".map"))
         || thr_lex_contains (object, THR_TEXT ("jitted-"));
}

ThrText
thr_perf_frame_take_inlined (ThrPerfFrame *self)
{
  ThrText caller = self->symbol;
  const char *tip;

  while (caller.length > 0 && (tip = memrchr (caller.data, '>', caller.length)) != NULL)
    {
      ThrText callee = thr_text_skip (self->symbol, tip + 1 - self->symbol.data);
      ThrText stem;

      caller.length = tip - caller.data;
      if (!thr_lex_suffix (&caller, THR_TEXT ("-")))
        continue;
      if (!may_be_compiled_at_run_time (self))
        break;

      /* C++ has "operator->", and Rust "fn() -> T". */
      stem = caller;
      if (caller.length > 0 && callee.length > 0 && !thr_lex_suffix (&stem, THR_TEXT ("operator"))
          && !thr_lex_trailing_spaces (&stem))
        {
          self->symbol = caller;
          return callee;
        }
    }
  return THR_TEXT ("");
}

ThrText
thr_perf_take_last_word (ThrText *rest)
{
  ThrText whole = *rest;
  ThrText word;

  while (rest->length > 0 && !thr_lex_is_space (rest->data[rest->length - 1]))
    rest->length--;
  word = thr_text_skip (whole, rest->length);
  thr_lex_trailing_spaces (rest);
  return word;
}

static gboolean
scan_flag (ThrText *rest, char letter)
{
  return (thr_lex_character (rest, letter) || thr_lex_character (rest, '-')) && thr_lex_character (rest, '/');
}

/* The flags say that a branch was predicted or missed, in a transaction, and aborted. */
static const char *
find_branch_flags (ThrText text)
{
  const char *slash;

  while (text.length > 0 && (slash = memchr (text.data, '/', text.length)) != NULL)
    {
      ThrText rest = text = thr_text_skip (text, slash + 1 - text.data);

      if (!thr_lex_character (&rest, 'P') && !thr_lex_character (&rest, 'M')
          && !thr_lex_character (&rest, '-'))
        continue;

      thr_lex_character (&rest, 'N'); /* not taken */
      if (thr_lex_character (&rest, '/') && scan_flag (&rest, 'X') && scan_flag (&rest, 'A'))
        return slash;
    }
  return NULL;
}

gboolean
thr_perf_has_branches (ThrText text)
{
  return find_branch_flags (text) != NULL;
}

/* Removes everything through the ")" that closes a "(" before @rest. */
static gboolean
scan_to_closing (ThrText *rest)
{
  gsize depth = 1;

  for (gsize i = 0; i < rest->length; i++)
    if (rest->data[i] == '(')
      depth++;
    else if (rest->data[i] == ')' && --depth == 0)
      {
        thr_lex_take (rest, i + 1);
        return TRUE;
      }
  return FALSE;
}

/* Removes the "from/to" that ends @frame. By name it follows with no space, so only the end of
 * the frame's object tells where it begins. */
static ThrText
remove_branch (ThrText frame)
{
  ThrText rest = frame;

  if (thr_lex_past (&rest, THR_TEXT (" ("), NULL) && scan_to_closing (&rest))
    frame.length -= rest.length;
  else
    thr_perf_take_last_word (&frame);
  return frame;
}

static gboolean
is_page_size (ThrText word)
{
  guint64 count;

  return thr_lex_equal (word, THR_TEXT ("N/A"))
         || (thr_lex_number (&word, G_MAXUINT16, &count) && word.length == 1
             && (word.data[0] == 'K' || word.data[0] == 'M' || word.data[0] == 'G'));
}

static gboolean
can_follow_page_size (ThrText text)
{
  ThrText word;

  thr_lex_spaces (&text);
  word = thr_lex_token (&text);
  return word.length == 0 || is_page_size (word) || thr_lex_equal (word, THR_TEXT ("IPC:"));
}

static gboolean
begins_later_column (ThrText word, ThrText after)
{
  return thr_lex_has_prefix (word, THR_TEXT ("ABI:")) || thr_lex_equal (word, THR_TEXT ("ilen:"))
         || thr_lex_equal (word, THR_TEXT ("insn:")) || thr_lex_equal (word, THR_TEXT ("IPC:"))
         || (thr_lex_equal (word, THR_TEXT ("=>")) && thr_perf_is_frame (after))
         || (is_page_size (word) && can_follow_page_size (after));
}

gboolean
thr_perf_begins_with_later_column (ThrText line)
{
  ThrText word;

  thr_lex_spaces (&line);
  word = thr_lex_token (&line);
  return begins_later_column (word, line);
}

ThrText
thr_perf_find_frame (ThrText columns, gboolean needs_padding)
{
  const gsize address_width = THR_PERF_NUMBER_WIDTH + 1;
  const char *branch_flags = find_branch_flags (columns);
  ThrText frame = THR_TEXT ("");
  gboolean has_ended = TRUE, needs_symbol = FALSE, follows_source = FALSE;

  if (branch_flags != NULL)
    columns.length = branch_flags - columns.data;

  for (ThrText rest = columns; rest.length > 0;)
    {
      gboolean is_first = rest.data == columns.data;
      ThrText column = rest;
      ThrText word;
      gsize width;

      thr_lex_spaces (&rest);
      word = thr_lex_token (&rest);
      width = column.length - rest.length;

      /* Two tabs come before a disassembled instruction. */
      if (begins_later_column (word, rest) || (!is_first && thr_lex_has_prefix (column, THR_TEXT ("\t\t"))))
        break;

      if (thr_lex_equal (word, THR_TEXT ("|OP")))
        {
          frame.length = 0;
          has_ended = follows_source = TRUE;
        }
      else if ((width >= address_width || (is_first && !needs_padding)) && thr_perf_is_frame (word))
        {
          /* The header's last space, or the padding of a data source, makes other numbers as wide. */
          needs_symbol = is_first ? width == address_width : follows_source && width > address_width;
          frame = word;
          has_ended = FALSE;
        }
      else if (width == THR_PERF_NUMBER_WIDTH && thr_lex_is_space (column.data[1])
               && thr_perf_is_frame (word))
        has_ended = TRUE;
      else if (!has_ended && word.length > 0)
        {
          frame.length = rest.data - frame.data;
          needs_symbol = FALSE;
        }
    }

  if (needs_symbol)
    return THR_TEXT ("");
  return frame.data + frame.length == branch_flags ? remove_branch (frame) : frame;
}

/* The text may hold any numbers, so an address counts only before a symbol or an object. */
ThrText
thr_perf_take_last_frame (ThrText *text)
{
  const gsize width = THR_PERF_NUMBER_WIDTH + 1;
  ThrText rest = *text;
  ThrText object, frame;
  gboolean has_object;

  thr_lex_trailing_spaces (&rest);
  has_object = take_object (&rest, &object);
  if (!has_object || rest.length < width
      || !thr_perf_is_padded_frame (thr_text_skip (rest, rest.length - width)))
    thr_perf_take_last_word (&rest);

  if (rest.length < width || rest.data[rest.length - width] != ' '
      || !thr_perf_is_padded_frame (thr_text_skip (rest, rest.length - width)))
    return THR_TEXT ("");

  frame = thr_text_skip (*text, rest.length - width);
  text->length = rest.length - width;
  return frame;
}
