/* Splits the text of an event into named fields. */

#include "core/import/lines/fields.h"

#include "core/import/lines/lexer.h"
#include "core/model/ids.h"

#define MAX_KEY_LENGTH 64
#define POINTER_LENGTH 16
#define MAX_OCTAL_LENGTH 12

typedef struct
{
  ThrText key;
  gsize start; /* of the key, or of a bracket before it */
  gsize value_start;
  char closing; /* what ends that bracket */
} Key;

void
thr_text_fields_reset (ThrTextFields *self, gsize text_length)
{
  /* Each byte of the text is stored at most twice: joined to its record, and decoded. */
  if (self->storage_capacity < 2 * text_length)
    {
      g_free (self->storage);
      self->storage_capacity = 3 * text_length;
      self->storage = g_malloc (self->storage_capacity);
    }
  self->storage_used = 0;
  self->length = 0;
}

void
thr_text_fields_clear (ThrTextFields *self)
{
  g_free (self->items);
  g_free (self->storage);
}

void
thr_text_fields_grow (ThrTextFields *self)
{
  self->capacity = MAX (2 * self->capacity, 16);
  self->items = g_renew (ThrTextField, self->items, self->capacity);
}

/* trace-cmd's "ARRAY[0f, 00]". */
static gboolean
decode_bytes (ThrTextFields *self, ThrText text, ThrText *bytes)
{
  gsize length = 0;
  guint64 byte;

  if (!thr_lex_literal (&text, THR_TEXT ("ARRAY["))
      || text.length > self->storage_capacity - self->storage_used)
    return FALSE;

  for (; thr_lex_hex (&text, &byte); thr_lex_literal (&text, THR_TEXT (", ")))
    self->storage[self->storage_used + length++] = (char) byte;
  if (!thr_text_equal (text, THR_TEXT ("]")))
    return FALSE;

  *bytes = (ThrText){ self->storage + self->storage_used, length };
  self->storage_used += length;
  return TRUE;
}

ThrText
thr_text_fields_decode_name (ThrTextFields *self, ThrText text)
{
  if (decode_bytes (self, text, &text))
    text.length = strnlen (text.data, text.length);
  return text;
}

static gboolean
is_name_key (ThrText key)
{
  return thr_lex_suffix (&key, THR_TEXT ("comm")) || thr_lex_suffix (&key, THR_TEXT ("name"));
}

/* "41250 [ns]" without its unit. Other text stays whole. */
static ThrText
remove_unit (ThrText text)
{
  ThrText rest = text;
  ThrText number;

  if (!thr_lex_suffix (&rest, THR_TEXT ("]")) || !thr_lex_past (&rest, THR_TEXT (" ["), &number)
      || thr_value_parse (number).kind == THR_VALUE_STRING)
    return text;
  return number;
}

/* "(-12)" */
static gboolean
scan_bracketed_number (ThrText *rest, gint64 *number)
{
  ThrText digits;

  return thr_lex_character (rest, '(') && thr_lex_past (rest, THR_TEXT (")"), &digits)
         && thr_text_to_signed (digits, number);
}

gboolean
thr_text_lex_restated_number (ThrText *text, ThrValue *value)
{
  ThrText rest = *text;
  guint64 bits;
  gint64 number;

  if (!thr_text_has_prefix (rest, THR_TEXT ("0x")) || !thr_lex_hex (&rest, &bits)
      || !thr_lex_character (&rest, ' ') || !scan_bracketed_number (&rest, &number)
      || (bits != (guint64) number && bits != (guint32) number))
    return FALSE;

  /* The kernel prints every field as signed. What is far below zero is an address. */
  *value =
      (ThrValue){ .kind = number < G_MININT32 ? THR_VALUE_UNSIGNED : THR_VALUE_SIGNED, .as_signed = number };
  *text = rest;
  return TRUE;
}

/* A function and its address: "f+0x0/0x170 (-2062698496)" under `fields`, "f (0xffffffff850db800)" under -R.
 */
static gboolean
parse_function (ThrText rest, ThrValue *value)
{
  ThrText name = thr_lex_token (&rest);
  ThrText offset = name;
  guint64 address;
  gint64 number;

  *value = (ThrValue){ .kind = THR_VALUE_STRING, .as_string = name };
  if (!thr_lex_past (&offset, THR_TEXT ("+0x"), &value->as_string))
    return !thr_lex_is_digit (thr_lex_peek (name, 0)) && thr_lex_literal (&rest, THR_TEXT (" (0x"))
           && thr_lex_hex (&rest, &address) && rest.length == 1;

  if (thr_lex_literal (&rest, THR_TEXT (" [")))
    thr_lex_past (&rest, THR_TEXT ("]"), NULL);
  return thr_lex_character (&rest, ' ') && scan_bracketed_number (&rest, &number) && rest.length == 0;
}

/* A byte under `fields`: "(1)" or "'a'(97)". */
static gboolean
parse_byte (ThrText rest, ThrValue *value)
{
  if (thr_lex_peek (rest, 0) == '\'' && thr_lex_peek (rest, 2) == '\'')
    thr_lex_take (&rest, 3);
  value->kind = THR_VALUE_SIGNED;
  return scan_bracketed_number (&rest, &value->as_signed) && rest.length == 0;
}

/* A pointer to a string under `fields`: "(0xffffffff82a4b3c0:Start context switch)". */
static gboolean
parse_pointed_string (ThrText rest, ThrValue *value)
{
  guint64 address;

  if (!thr_lex_literal (&rest, THR_TEXT ("(0x")) || !thr_lex_hex (&rest, &address)
      || !thr_lex_character (&rest, ':'))
    return FALSE;

  *value = (ThrValue){ .kind = THR_VALUE_STRING, .as_string = { rest.data, rest.length - 1 } };
  return TRUE;
}

/* The values that end in a bracket because they were printed with no regard to their event's format. */
static gboolean
parse_unformatted (ThrText key, ThrText text, ThrValue *value)
{
  ThrText rest = text;

  if (thr_lex_peek (text, text.length - 1) != ')')
    return FALSE;
  if (thr_text_lex_restated_number (&rest, value))
    return rest.length == 0;
  return parse_pointed_string (text, value)
         || (!is_name_key (key) && (parse_byte (text, value) || parse_function (text, value)));
}

static void
add_value (ThrTextFields *self, ThrText key, ThrText text)
{
  ThrText rest = text;
  ThrValue value;

  if (parse_unformatted (key, text, &value))
    thr_text_fields_add_value (self, key, value);
  else if (text.length >= 2 && text.data[0] == '"' && text.data[text.length - 1] == '"')
    thr_text_fields_add_string (self, key, (ThrText){ text.data + 1, text.length - 2 });
  else if (is_name_key (key))
    thr_text_fields_add_string (self, key, thr_text_fields_decode_name (self, text));
  else if (decode_bytes (self, text, &rest))
    thr_text_fields_add_value (
        self, key,
        (ThrValue){ .kind = THR_VALUE_ARRAY, .as_array = { (const guint8 *) rest.data, rest.length, 1 } });
  else if (text.length == POINTER_LENGTH && thr_text_has_prefix (text, THR_TEXT ("00000000")))
    thr_text_fields_add_string (self, key, text); /* a hashed pointer, even if it has no letter */
  else
    thr_text_fields_add_value (self, key, thr_value_parse (remove_unit (text)));
}

static gboolean
is_key (ThrText word)
{
  return word.length > 0 && word.length <= MAX_KEY_LENGTH && !thr_lex_is_digit (word.data[0]);
}

/* Whether the "=" at @sign is that of "key=", "[key=" or "key = ", after a space or a newline that is at
 * or after @position. The first key of a text needs nothing before it. */
static gboolean
parse_key (ThrText text, gsize position, gsize sign, Key *key)
{
  gboolean is_spaced = thr_lex_peek (text, sign - 1) == ' ' && thr_lex_peek (text, sign + 1) == ' ';
  gsize end = sign - is_spaced;
  gsize start = end;
  char before;

  while (start > 0 && thr_lex_is_word (text.data[start - 1]))
    start--;
  key->key = (ThrText){ text.data + start, end - start };
  key->value_start = sign + 1 + is_spaced;

  before = thr_lex_peek (text, start - 1);
  key->closing = before == '[' ? ']' : before == '(' ? ')' : '\0';
  key->start = start - (key->closing != '\0');

  before = thr_lex_peek (text, key->start - 1);
  return is_key (key->key) && (key->start > position ? before == ' ' || before == '\n' : position == 0);
}

static gboolean
find_key (ThrText text, gsize position, Key *key)
{
  const char *sign;

  for (gsize from = position;
       from < text.length && (sign = memchr (text.data + from, '=', text.length - from)) != NULL;
       from = sign + 1 - text.data)
    if (parse_key (text, position, sign - text.data, key))
      return TRUE;
  return FALSE;
}

/* A quoted value can hold what looks like a key. */
static gsize
skip_quoted (ThrText text, gsize position)
{
  ThrText rest = thr_text_skip (text, position);

  if (thr_lex_character (&rest, '"') && thr_lex_past (&rest, THR_TEXT ("\""), NULL))
    return text.length - rest.length;
  return position;
}

static gboolean
add_assignments (ThrTextFields *self, ThrText text)
{
  Key key;
  gboolean has_more = find_key (text, 0, &key);

  if (!has_more)
    return FALSE;

  while (has_more)
    {
      Key next = key;
      ThrText value;

      has_more = find_key (text, skip_quoted (text, key.value_start), &next);
      value = thr_text_trim (
          (ThrText){ text.data + key.value_start, (has_more ? next.start : text.length) - key.value_start });
      thr_lex_suffix (&value, THR_TEXT (","));
      if (key.closing != '\0')
        thr_lex_suffix (&value, (ThrText){ &key.closing, 1 });
      add_value (self, key.key, value);
      key = next;
    }
  return TRUE;
}

/* "ino 77 ret -2" and "fd: 3, count: 0x200". A word before anything but a number is prose. */
static void
add_words_with_numbers (ThrTextFields *self, ThrText rest)
{
  while (rest.length > 0)
    {
      ThrText token = thr_lex_token (&rest);
      ThrText key = thr_lex_word (&token);

      thr_lex_character (&token, ':');
      thr_lex_spaces (&rest);
      if (is_key (key) && token.length == 0
          && thr_lex_is_digit (thr_lex_peek (rest, thr_lex_peek (rest, 0) == '-')))
        {
          ThrText value = thr_lex_token (&rest);

          thr_lex_suffix (&value, THR_TEXT (","));
          add_value (self, key, value);
        }
    }
}

void
thr_text_fields_add_pairs (ThrTextFields *self, ThrText text)
{
  if (!add_assignments (self, text))
    add_words_with_numbers (self, text);
}

/* "fd: ", or under the `verbose` option "unsigned int fd: ". */
static gboolean
scan_argument_name (ThrText *text, ThrText *name)
{
  ThrText rest = *text;

  do
    *name = thr_lex_word (&rest);
  while (text->length - rest.length < MAX_KEY_LENGTH
         && (thr_lex_character (&rest, ' ') || thr_lex_character (&rest, '*')));

  if (!is_key (*name) || !thr_lex_literal (&rest, THR_TEXT (": ")))
    return FALSE;

  *text = rest;
  return TRUE;
}

/* Takes the text up to the next argument, or to the end, and @closing before that. */
static ThrText
scan_to_next_argument (ThrText *rest, ThrText closing)
{
  ThrText all = *rest;
  ThrText name;

  for (ThrText after = all; thr_lex_past (&after, THR_TEXT (", "), NULL);)
    {
      ThrText taken = { all.data, after.data - all.data - strlen (", ") };

      *rest = after;
      if (thr_lex_suffix (&taken, closing)
          && scan_argument_name (&(ThrText){ after.data, after.length }, &name))
        return taken;
    }

  *rest = thr_text_skip (all, all.length);
  thr_lex_suffix (&all, closing);
  return all;
}

/* The bytes that a pointer leads to, "(61:20, ...)", and as many characters for them. Returns those. */
static ThrText
scan_buffer (ThrText *rest)
{
  ThrText characters = THR_TEXT ("");
  ThrText bytes = THR_TEXT ("");

  thr_lex_past (rest, THR_TEXT (")"), &bytes);
  thr_lex_suffix (&bytes, THR_TEXT (", ..."));
  if (thr_lex_literal (rest, THR_TEXT (" \"")))
    characters = thr_lex_take (rest, MIN ((bytes.length + 1) / strlen ("61:"), rest->length));
  scan_to_next_argument (rest, THR_TEXT (""));
  return characters;
}

/* Under the key that a trace.dat has for it: "__filename_val". */
static void
add_pointed_text (ThrTextFields *self, ThrText name, ThrText text)
{
  gsize length = name.length + strlen ("___val");
  char *key = self->storage + self->storage_used;

  if (length >= self->storage_capacity - self->storage_used)
    return;

  g_snprintf (key, length + 1, "__%.*s_val", (int) name.length, name.data);
  self->storage_used += length;
  thr_text_fields_add_string (self, (ThrText){ key, length }, text);
}

/* Leaves @value as it is unless all of @text is such a number. */
static gboolean
parse_octal (ThrText text, ThrValue *value)
{
  guint64 number = 0;

  if (text.length == 0 || text.length > MAX_OCTAL_LENGTH)
    return FALSE;

  for (gsize i = 0; i < text.length; i++)
    {
      if (text.data[i] < '0' || text.data[i] > '7')
        return FALSE;
      number = number * 8 + (guint) (text.data[i] - '0');
    }
  *value = (ThrValue){ .kind = THR_VALUE_UNSIGNED, .as_unsigned = number };
  return TRUE;
}

/* Unless @is_hex, a number is spelled as in C. */
static ThrValue
parse_argument (ThrText text, gboolean is_hex)
{
  ThrValue value = { .kind = THR_VALUE_UNSIGNED };
  ThrText rest = text;

  if (is_hex ? thr_lex_hex (&rest, &value.as_unsigned) && rest.length == 0
             : thr_lex_peek (text, 0) == '0' && parse_octal (text, &value))
    return value;
  return thr_value_parse (text);
}

/* "__syscall_nr=1 fd=0x1 __buf_val=any text", as the `fields` option and trace-cmd -R have it. */
static void
add_unformatted_arguments (ThrTextFields *self, ThrText rest)
{
  ThrText text = rest;
  gboolean has_more = thr_lex_past (&rest, THR_TEXT (" __"), &text);
  gsize first = self->length;

  thr_text_fields_add_pairs (self, text);

  /* -R keeps the octal of openat()'s own format, but not the zero before it. */
  if (has_more && thr_lex_past (&text, THR_TEXT (" mode="), NULL) && self->length > first)
    parse_octal (text, &self->items[self->length - 1].value);

  while (has_more)
    {
      ThrText key = { rest.data - strlen ("__"), strlen ("__") };

      key.length += thr_lex_word (&rest).length;
      if (!thr_lex_character (&rest, '=') || !is_key (key))
        return;

      text = rest;
      has_more = thr_lex_past (&rest, THR_TEXT (" __"), &text);
      thr_text_fields_add_string (self, key, text);
    }
}

void
thr_text_fields_add_arguments (ThrTextFields *self, ThrText rest)
{
  /* Kernels that name the flags of openat() print its other arguments in decimal and octal. */
  gboolean is_hex = !thr_lex_contains (rest, THR_TEXT (", flags: O_"));
  ThrText name;

  if (!scan_argument_name (&rest, &name))
    {
      add_unformatted_arguments (self, rest);
      return;
    }

  do
    {
      ThrText value = thr_lex_token (&rest);
      ThrText pointed = THR_TEXT ("");

      thr_lex_suffix (&value, THR_TEXT (","));
      thr_text_fields_add_value (self, name, parse_argument (value, is_hex));
      if (thr_lex_literal (&rest, THR_TEXT (" \"")))
        pointed = scan_to_next_argument (&rest, THR_TEXT ("\""));
      else if (thr_lex_literal (&rest, THR_TEXT (" (")))
        pointed = scan_buffer (&rest);
      if (pointed.length > 0)
        add_pointed_text (self, name, pointed);
    }
  while (scan_argument_name (&rest, &name));
}

/* The known layouts of tracepoints whose text cannot be split by habit: those with a
 * task's name, which may hold anything, and those that print no keys or other keys than
 * a trace.dat has. */

#define MAX_TASK_NAME_LENGTH 15
#define MAX_NAME_LENGTH 256
#define MAX_STEPS 10

typedef enum
{
  END,          /* of the text */
  PAIRS,        /* any number of " key=value" */
  PAIRS_BEFORE, /* the same, up to the next step */
  NAME,         /* any text, up to where the remaining steps fit */
  REST,         /* all the remaining text, which is no field if it has no key */
  DECIMAL,      /* with its sign */
  HEX,
  STATE,           /* letters or a number */
  COLUMN,          /* a decimal number and the spaces around it */
  OPTIONAL_COLUMN, /* the same, or 0 if the text before it is not there */
  SKIPPED,         /* a column that is no field */
  LETTER,
  CONTEXT, /* timerlat's word for where it measured, as a number */
  DEVICE,  /* "8,16", as one number */
} StepKind;

/* A value, and the text that comes before it. */
typedef struct
{
  ThrText before;
  ThrText key;
  StepKind kind;
} Step;

typedef struct
{
  ThrText event;
  Step steps[MAX_STEPS];
} Layout;

/* clang-format off */
#define TEXT(literal) { literal, sizeof (literal) - 1 }
#define AFTER(before, key, kind) { TEXT (before), TEXT (key), kind }
#define FIRST(key, kind) AFTER (key "=", key, kind)
#define NEXT(key, kind) AFTER (" " key "=", key, kind)
#define THEN(before, kind) { TEXT (before), TEXT (""), kind }

#define SWITCH(arrow) \
  { FIRST ("prev_comm", NAME), NEXT ("prev_pid", DECIMAL), NEXT ("prev_prio", DECIMAL), \
    NEXT ("prev_state", STATE), AFTER (arrow " next_comm=", "next_comm", NAME), \
    NEXT ("next_pid", DECIMAL), NEXT ("next_prio", DECIMAL), THEN ("", PAIRS) }
#define SHORT_TASK AFTER ("", "comm", NAME), AFTER (":", "pid", DECIMAL), AFTER (" [", "prio", DECIMAL)
#define WAKEUP_TRACER(arrow) \
  { AFTER ("", "prev_pid", COLUMN), AFTER (":", "prev_prio", COLUMN), AFTER (":", "prev_state", LETTER), \
    AFTER (arrow " [", "next_cpu", COLUMN), AFTER ("]", "next_pid", COLUMN), AFTER (":", "next_prio", COLUMN), \
    AFTER (":", "next_state", LETTER), AFTER (" ", "next_comm", REST) }
#define WAKEUP_TRACER_REPORT(arrow) \
  { AFTER ("", "prev_pid", COLUMN), AFTER (":", "prev_prio", COLUMN), AFTER (":", "prev_state", COLUMN), \
    AFTER (arrow, "next_pid", COLUMN), AFTER (":", "next_prio", COLUMN), AFTER (":", "next_state", COLUMN), \
    AFTER ("[", "next_cpu", COLUMN), THEN ("]", END) }
#define HWLAT_START \
  AFTER ("#", "seqnum", COLUMN), AFTER ("inner/outer(us):", "duration", COLUMN), \
  AFTER ("/", "outer_duration", COLUMN), AFTER ("ts:", "tv_sec", COLUMN), AFTER (".", "tv_nsec", COLUMN)
#define HWLAT_END \
  AFTER ("nmi-total:", "nmi_total_ts", OPTIONAL_COLUMN), AFTER ("nmi-count:", "nmi_count", OPTIONAL_COLUMN)
#define NOISE_END AFTER (" start ", "start", STATE), AFTER (" duration ", "duration", DECIMAL), THEN (" ns", END)
#define BLOCK_START AFTER ("", "dev", DEVICE), AFTER (" ", "rwbs", NAME)
#define BLOCK_END AFTER (" + ", "nr_sector", DECIMAL), THEN (" ", REST)

/* Each is tried on the events whose name starts with `event`, in this order. */
static const Layout layouts[] = {
  { TEXT ("sched_switch"), SWITCH (" ==>") },
  { TEXT ("sched_switch"), SWITCH ("") },
  { TEXT ("sched_switch"),
    { AFTER ("", "prev_comm", NAME), AFTER (":", "prev_pid", DECIMAL), AFTER (" [", "prev_prio", DECIMAL),
      AFTER ("] ", "prev_state", STATE), AFTER (" ==> ", "next_comm", NAME), AFTER (":", "next_pid", DECIMAL),
      AFTER (" [", "next_prio", DECIMAL), THEN ("]", PAIRS) } },
  { TEXT ("sched_wak"),
    { FIRST ("comm", NAME), NEXT ("pid", DECIMAL), NEXT ("prio", DECIMAL), NEXT ("target_cpu", DECIMAL),
      THEN ("", PAIRS) } },
  { TEXT ("sched_wak"), { SHORT_TASK, AFTER ("] CPU:", "target_cpu", DECIMAL) } },
  { TEXT ("sched_wak"),
    { SHORT_TASK, AFTER ("] success=", "success", DECIMAL), AFTER (" CPU:", "target_cpu", DECIMAL) } },
  { TEXT ("sched_wak"), { SHORT_TASK, AFTER ("]<CANT FIND FIELD success> CPU:", "target_cpu", DECIMAL) } },
  { TEXT ("cpu_"), { FIRST ("state", DECIMAL), NEXT ("cpu_id", DECIMAL) } },
  { TEXT ("sched_process_fork"),
    { AFTER ("comm=", "parent_comm", NAME), AFTER (" pid=", "parent_pid", DECIMAL), NEXT ("child_comm", NAME),
      NEXT ("child_pid", DECIMAL), THEN ("", PAIRS) } },
  { TEXT ("sched_process_fork"),
    { FIRST ("parent_comm", NAME), NEXT ("parent_pid", DECIMAL), NEXT ("child_comm", NAME),
      NEXT ("child_pid", DECIMAL), THEN ("", PAIRS) } },
  { TEXT ("sched_process_exec"), { FIRST ("filename", NAME), NEXT ("pid", DECIMAL), NEXT ("old_pid", DECIMAL) } },
  { TEXT ("sched_"), { FIRST ("comm", NAME), NEXT ("pid", DECIMAL), THEN ("", PAIRS) } },
  { TEXT ("task_newtask"),
    { FIRST ("pid", DECIMAL), NEXT ("comm", NAME), NEXT ("clone_flags", HEX), THEN ("", PAIRS) } },
  { TEXT ("task_rename"),
    { FIRST ("pid", DECIMAL), NEXT ("oldcomm", NAME), NEXT ("newcomm", NAME), NEXT ("oom_score_adj", DECIMAL) } },
  { TEXT ("task_rename"), { FIRST ("oldcomm", NAME), NEXT ("newcomm", NAME), NEXT ("oom_score_adj", DECIMAL) } },
  { TEXT ("irq_handler_entry"), { FIRST ("irq", DECIMAL), NEXT ("name", REST) } },
  { TEXT ("ipi_e"), { AFTER ("(", "reason", NAME), THEN (")", END) } },
  { TEXT ("sys_enter"), { AFTER ("NR ", "id", DECIMAL), AFTER (" ", "args", REST) } },
  { TEXT ("sys_exit"), { AFTER ("NR ", "id", DECIMAL), AFTER (" = ", "ret", DECIMAL) } },
  { TEXT ("clock_"), { FIRST ("name", NAME), NEXT ("state", DECIMAL), THEN ("", PAIRS) } },
  { TEXT ("clock_"), { AFTER ("", "name", NAME), NEXT ("state", DECIMAL), THEN ("", PAIRS) } },
  { TEXT ("clk_set_rate"), { AFTER ("", "name", NAME), AFTER (" ", "rate", DECIMAL) } },
  { TEXT ("workqueue_execute_"), { AFTER ("work struct ", "work", NAME), AFTER (": function ", "function", REST) } },
  { TEXT ("block_rq_issue"),
    { BLOCK_START, AFTER (" ", "bytes", DECIMAL), AFTER (" (", "cmd", NAME), AFTER (") ", "sector", DECIMAL), BLOCK_END } },
  { TEXT ("block_rq_complete"), { BLOCK_START, AFTER (" (", "cmd", NAME), AFTER (") ", "sector", STATE), BLOCK_END } },
  { TEXT ("block_bio_"), { BLOCK_START, AFTER (" ", "sector", DECIMAL), BLOCK_END } },
  { TEXT ("funcgraph_entry"), { AFTER ("--> ", "func", NAME), AFTER (" (", "depth", DECIMAL), THEN (")", END) } },
  { TEXT ("funcgraph_exit"),
    { AFTER ("<-- ", "func", NAME), AFTER (" (", "depth", DECIMAL), AFTER (") (start: ", "calltime", HEX),
      AFTER ("  end: ", "rettime", HEX), AFTER (") over: ", "overrun", DECIMAL) } },
  { TEXT ("funcgraph_exit"),
    { THEN ("", PAIRS_BEFORE), NEXT ("calltime", HEX), NEXT ("rettime", HEX), THEN ("", PAIRS) } },
  { TEXT ("fgraph_retaddr_entry"),
    { AFTER ("--> ", "func", NAME), AFTER (" (", "depth", DECIMAL), AFTER (") <- ", "retaddr", REST) } },

  /* The latency tracers, each as the kernel prints it and as trace-cmd does. */
  { TEXT ("wakeup"), WAKEUP_TRACER ("   +") },
  { TEXT ("wakeup"), WAKEUP_TRACER_REPORT ("==+") },
  { TEXT ("context_switch"), WAKEUP_TRACER (" ==>") },
  { TEXT ("context_switch"), WAKEUP_TRACER_REPORT ("==>") },
  { TEXT ("timerlat"),
    { AFTER ("#", "seqnum", COLUMN), AFTER ("context", "context", CONTEXT),
      AFTER (" timer_latency", "timer_latency", COLUMN), THEN ("ns", END) } },
  { TEXT ("timerlat"),
    { AFTER ("seq:", "seqnum", COLUMN), AFTER ("context:", "context", COLUMN),
      AFTER ("timer_latency:", "timer_latency", COLUMN) } },
  { TEXT ("osnoise"),
    { AFTER ("", "runtime", COLUMN), AFTER ("", "noise", COLUMN), THEN ("", SKIPPED), AFTER ("", "max_sample", COLUMN),
      AFTER ("", "hw_count", COLUMN), AFTER ("", "nmi_count", COLUMN), AFTER ("", "irq_count", COLUMN),
      AFTER ("", "softirq_count", COLUMN), AFTER ("", "thread_count", COLUMN) } },
  { TEXT ("osnoise"),
    { AFTER ("noise:", "noise", COLUMN), AFTER ("max_sample:", "max_sample", COLUMN), AFTER ("hw:", "hw_count", COLUMN),
      AFTER ("nmi:", "nmi_count", COLUMN), AFTER ("irq:", "irq_count", COLUMN),
      AFTER ("softirq:", "softirq_count", COLUMN), AFTER ("thread:", "thread_count", COLUMN) } },
  { TEXT ("thread_noise"), { AFTER ("", "comm", NAME), AFTER (":", "pid", DECIMAL), NOISE_END } },
  { TEXT ("irq_noise"), { AFTER ("", "desc", NAME), AFTER (":", "vector", DECIMAL), NOISE_END } },
  { TEXT ("softirq_noise"), { AFTER ("", "desc", NAME), AFTER (":", "vector", DECIMAL), NOISE_END } },
  { TEXT ("hwlat"), { HWLAT_START, AFTER ("count:", "count", COLUMN), HWLAT_END } },
  { TEXT ("hwlat"), { HWLAT_START, HWLAT_END } },
  { TEXT ("hwlat"),
    { AFTER ("cnt:", "seqnum", COLUMN), AFTER ("ts:", "tv_sec", COLUMN), AFTER (".", "tv_nsec", COLUMN),
      AFTER ("inner:", "duration", COLUMN), AFTER ("outer:", "outer_duration", COLUMN),
      AFTER ("count:", "count", OPTIONAL_COLUMN), AFTER ("nmi-ts:", "nmi_total_ts", COLUMN),
      AFTER ("nmi-count:", "nmi_count", COLUMN) } },
};
/* clang-format on */

static gboolean match (ThrTextFields *self, const Step *step, ThrText rest);

G_GNUC_NO_INLINE static gboolean
add_restated (ThrTextFields *self, ThrText key, ThrText text, gsize *length)
{
  ThrText rest = text;
  ThrValue value;

  if (!thr_text_lex_restated_number (&rest, &value))
    return FALSE;

  thr_text_fields_add_value (self, key, value);
  *length = text.length - rest.length;
  return TRUE;
}

/* Takes "0x1005 (4101)" if that is next. */
static gboolean
try_restated (ThrTextFields *self, ThrText key, ThrText *rest)
{
  gsize length;

  if (G_LIKELY (thr_lex_peek (*rest, 1) != 'x') || !add_restated (self, key, *rest, &length))
    return FALSE;

  thr_lex_take (rest, length);
  return TRUE;
}

static gboolean
add_decimal (ThrTextFields *self, ThrText key, ThrText *rest)
{
  gboolean is_negative = thr_lex_character (rest, '-');
  guint64 number;

  if (!thr_lex_number (rest, G_MAXINT64, &number))
    return FALSE;

  thr_text_fields_add_integer (self, key, is_negative ? -(gint64) number : (gint64) number);
  return TRUE;
}

static gboolean
add_hex (ThrTextFields *self, ThrText key, ThrText *rest)
{
  ThrValue value = { .kind = THR_VALUE_UNSIGNED };

  if (!thr_lex_hex (rest, &value.as_unsigned))
    return FALSE;

  thr_text_fields_add_value (self, key, value);
  return TRUE;
}

static gboolean
add_state (ThrTextFields *self, ThrText key, ThrText *rest)
{
  ThrText state = thr_lex_token (rest);

  if (state.length == 0)
    return FALSE;

  if (thr_lex_is_digit (state.data[0]))
    thr_text_fields_add_value (self, key, thr_value_parse (state));
  else
    thr_text_fields_add_string (self, key, state);
  return TRUE;
}

static inline gboolean
match_after_name (ThrTextFields *self, const Step *step, ThrText rest, gsize length)
{
  gsize position = self->length;

  thr_text_fields_add_string (self, step->key, (ThrText){ rest.data, length });
  if (match (self, step + 1, thr_text_skip (rest, length)))
    return TRUE;

  self->length = position;
  return FALSE;
}

/* A task's name can imitate what follows it, but what follows cannot imitate a name. So
 * the longest that a task can have is right, and failing that the shortest. */
G_GNUC_NO_INLINE static gboolean
match_name (ThrTextFields *self, const Step *step, ThrText rest)
{
  gsize limit = MIN (rest.length, MAX_TASK_NAME_LENGTH + 1);
  char separator = step[1].before.data[0];

  for (const char *end = rest.data + limit; (end = memrchr (rest.data, separator, end - rest.data)) != NULL;)
    if (match_after_name (self, step, rest, end - rest.data))
      return TRUE;

  for (gsize length = limit; length < MIN (rest.length, MAX_NAME_LENGTH); length++)
    {
      gsize position = self->length;

      if (rest.data[length] == separator && match_after_name (self, step, rest, length))
        {
          ThrValue *name = &self->items[position].value;

          name->as_string = thr_text_fields_decode_name (self, name->as_string);
          return TRUE;
        }
    }
  return FALSE;
}

static gboolean
match_pairs (ThrTextFields *self, ThrText rest)
{
  if (rest.length == 0)
    return TRUE;
  if (rest.data[0] != ' ')
    return FALSE;

  thr_text_fields_add_pairs (self, rest);
  return TRUE;
}

static gboolean
add_column (ThrTextFields *self, ThrText key, ThrText *rest)
{
  thr_lex_spaces (rest);
  if (!add_decimal (self, key, rest))
    return FALSE;

  thr_lex_spaces (rest);
  return TRUE;
}

static gboolean
add_context (ThrTextFields *self, ThrText key, ThrText *rest)
{
  static const ThrText words[] = { TEXT ("irq"), TEXT ("thread"), TEXT ("user-ret") };

  thr_lex_spaces (rest);
  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    if (thr_lex_literal (rest, words[i]))
      {
        thr_text_fields_add_integer (self, key, i);
        return TRUE;
      }
  return FALSE;
}

static gboolean
add_pairs_before (ThrTextFields *self, ThrText next, ThrText *rest)
{
  ThrText after = *rest;
  ThrText pairs;

  if (!thr_lex_past (&after, next, &pairs))
    return FALSE;

  thr_text_fields_add_pairs (self, thr_lex_take (rest, pairs.length));
  return TRUE;
}

static gboolean
add_device (ThrTextFields *self, ThrText key, ThrText *rest)
{
  guint64 major, minor;

  if (!thr_lex_number (rest, THR_DEVICE_MAJOR (G_MAXUINT32), &major) || !thr_lex_character (rest, ',')
      || !thr_lex_number (rest, THR_DEVICE_MINOR (G_MAXUINT32), &minor))
    return FALSE;

  thr_text_fields_add_integer (self, key, (gint64) (major << THR_DEVICE_MINOR_BITS | minor));
  return TRUE;
}

/* The steps that only a tracer's own events have, kept out of the scheduler events' way. */
G_GNUC_NO_INLINE static gboolean
match_rare (ThrTextFields *self, const Step *step, ThrText rest)
{
  gboolean fits = TRUE;

  if (step->kind == PAIRS_BEFORE)
    fits = add_pairs_before (self, step[1].before, &rest);
  else if (step->kind == CONTEXT)
    fits = add_context (self, step->key, &rest);
  else if (step->kind == DEVICE)
    fits = add_device (self, step->key, &rest);
  else if (step->kind == SKIPPED)
    thr_lex_token (&rest);
  else if (step->kind == LETTER)
    thr_text_fields_add_string (self, step->key, thr_lex_word (&rest));
  else
    fits = add_column (self, step->key, &rest);
  return fits && match (self, step + 1, rest);
}

G_GNUC_NO_INLINE static gboolean
match_absent (ThrTextFields *self, const Step *step, ThrText rest)
{
  thr_text_fields_add_integer (self, step->key, 0);
  return match (self, step + 1, rest);
}

/* May leave fields behind if it fails. */
THR_LEX_HOT static gboolean
match (ThrTextFields *self, const Step *step, ThrText rest)
{
  gboolean fits = TRUE;

  for (; fits && thr_lex_literal (&rest, step->before); step++)
    switch (step->kind)
      {
      case END:
        return rest.length == 0;
      case PAIRS:
        return match_pairs (self, rest);
      case NAME:
        return match_name (self, step, rest);
      case REST:
        if (step->key.length > 0)
          thr_text_fields_add_string (self, step->key, rest);
        return TRUE;
      case DECIMAL:
        fits = try_restated (self, step->key, &rest) || add_decimal (self, step->key, &rest);
        break;
      case HEX:
        fits = add_hex (self, step->key, &rest);
        break;
      case STATE:
        fits = try_restated (self, step->key, &rest) || add_state (self, step->key, &rest);
        break;
      default:
        return match_rare (self, step, rest);
      }
  return fits && step->kind == OPTIONAL_COLUMN && match_absent (self, step, rest);
}

/* Whether the fields from @position on, which @layout has matched, end without any pairs. */
static gboolean
has_only_own_keys (const ThrTextFields *self, const Layout *layout, gsize position)
{
  gsize last = self->length - 1 - position;

  return last < MAX_STEPS && self->items[self->length - 1].key.data == layout->steps[last].key.data;
}

/* The layouts that @event has, as bits. Unrolled, this compares it with constants. */
THR_LEX_HOT static guint64
find_layouts (ThrText event)
{
  guint64 found = 0;

  G_STATIC_ASSERT (G_N_ELEMENTS (layouts) <= 64);
#pragma GCC unroll 64
  for (guint i = 0; i < G_N_ELEMENTS (layouts); i++)
    if (thr_lex_peek (event, 0) == layouts[i].event.data[0] && thr_lex_has_prefix (event, layouts[i].event))
      found |= (guint64) 1 << i;
  return found;
}

gconstpointer
thr_text_fields_add_tracepoint (ThrTextFields *self, ThrText event, ThrText text)
{
  gsize position = self->length;

  thr_lex_literal (&text, THR_TEXT ("[FAILED TO PARSE] "));
  thr_lex_trailing_spaces (&text);

  for (guint64 found = find_layouts (event); found != 0; found &= found - 1)
    {
      const Layout *layout = &layouts[__builtin_ctzll (found)];

      if (match (self, layout->steps, text))
        return has_only_own_keys (self, layout, position) ? layout : NULL;
      self->length = position;
    }

  if (thr_text_has_prefix (event, THR_TEXT ("sys_enter_")))
    thr_text_fields_add_arguments (self, text);
  else
    thr_text_fields_add_pairs (self, text);
  return NULL;
}
