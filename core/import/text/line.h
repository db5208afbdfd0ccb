/* What one line of ftrace text says, and the parsers of its parts. They keep no
 * state, so any line can be parsed on any thread, and again after loading. */

#pragma once

#include "core/base/text.h"
#include "core/base/timestamp.h"
#include "core/import/lines/fields.h"
#include "core/model/source.h"

/* What the kernel log, and the programs that show or keep it, put before each line of a dump. */

/* Removes all such prefixes from @text. Returns whether it had any. */
gboolean thr_text_lex_log_prefix (ThrText *text);

#define THR_TEXT_NO_TIME (-1)

typedef enum
{
  THR_WRITER_UNKNOWN,
  THR_WRITER_KERNEL,
  THR_WRITER_REPORT, /* trace-cmd report, or Thresher's */
} ThrTextWriter;

/* What must be known of a whole text to read its lines. */
typedef struct
{
  ThrTextWriter writer;
  gboolean is_graph;  /* the function_graph tracer's layout */
  gboolean is_log;    /* lines are behind the kernel log's time stamps */
  gboolean has_files; /* a report of several files, whose names are before their lines */
  gboolean is_padded; /* lines end in spaces that are not theirs, as a terminal's screen has */
} ThrTextDialect;

typedef enum
{
  THR_LINE_EVENT,
  THR_LINE_BLANK,
  THR_LINE_STRAY,       /* `count` lines that are not understood */
  THR_LINE_DAMAGED,     /* the columns of an event begin, but do not go on */
  THR_LINE_COMMENT,     /* anything that is understood and says nothing */
  THR_LINE_RULE,        /* a row of dashes */
  THR_LINE_TRACER,      /* "# tracer: `name`" */
  THR_LINE_TOTALS,      /* the kernel's header: `n_cpus`, `n_kept` events, and `count` overwritten */
  THR_LINE_CPUS,        /* trace-cmd's header: `n_cpus`, of the file `instance` if it read several */
  THR_LINE_DUMP,        /* the kernel log's title for a dump of `instance` */
  THR_LINE_CLOCK,       /* systrace's header: the times are of the trace clock `name` */
  THR_LINE_NARROWED,    /* `narrowing`, in a part that Thresher saved */
  THR_LINE_LOG_DROPPED, /* the kernel log lacks some of its lines here */
  THR_LINE_LATE_START,  /* the older events of `cpu` were overwritten */
  THR_LINE_LOST,        /* `cpu` of `instance` lost `count` events, or 0 if it does not say */
  THR_LINE_TASK_SWITCH, /* function_graph's banner: `cpu` goes from `task` to `next_task` */
  THR_LINE_PROCESS,     /* "# process: PID NAME", of `task`, in a part that Thresher saved */
} ThrTextLineKind;

typedef enum
{
  THR_BODY_FIELDS,
  THR_BODY_MARKER,
  THR_BODY_MESSAGE, /* a `print` from the kernel itself */
  THR_BODY_STACK,
  THR_BODY_STACK_FIELD, /* fields, of which one is a stack with a line for each frame */
  THR_BODY_FUNCTION,
  THR_BODY_SYSCALL_ENTRY,
  THR_BODY_SYSCALL_EXIT,
  THR_BODY_CALL, /* function_graph's "f() {", "f();" and "}" */
  THR_BODY_LEAF_CALL,
  THR_BODY_RETURN,
} ThrTextBodyKind;

typedef struct
{
  ThrText name; /* empty if unknown */
  gint32 pid;   /* or THR_PID_UNKNOWN */
  gint32 tgid;  /* likewise */
} ThrTextTask;

typedef struct
{
  ThrText text; /* all of it, with the lines that continue it */
  ThrTextLineKind kind;
  guint32 cpu;
  ThrText instance;
  ThrTextTask task;
  ThrText name; /* of a system call that the kernel printed, without "sys_enter_" or "sys_exit_" */

  union
  {
    struct /* events */
    {
      ThrTime time; /* or THR_TEXT_NO_TIME, like `duration` */
      ThrTime duration;
      ThrText flags;
      ThrText symbol; /* the function that printed it, or that was called */
      ThrText info;   /* of a `print`, only what was written */
      guint32 depth;
      ThrTextBodyKind body;
      guint8 name_needs_prefix;
      guint8 counts_ticks; /* `time` is no number of nanoseconds */
      guint8 lacks_cpu;
      guint8 is_of_app; /* Thresher's report has "[---]" for its CPU */
      guint8 is_cut;    /* it was too long, and `text` is its beginning */
      guint8 is_open;   /* a C comment that a later line ends */
      guint16 n_fields;
      guint32 first_field;
      const ThrTextField *fields;
      gconstpointer shape; /* see thr_text_fields_add_tracepoint() */
    };
    struct /* other lines */
    {
      guint64 count;
      guint64 n_kept;
      guint32 n_cpus;
      gboolean lends_instance; /* to the event after it, as in trace-cmd's lines about losses */
      ThrNarrowing narrowing;
      ThrTextTask next_task;
    };
  };
} ThrTextLine;

/* Fills in all but an event's fields. @text has no newline. */
void thr_text_line_parse (ThrTextLine *self, ThrText text, const ThrTextDialect *dialect);

/* @text without what the dialect puts around every line. */
ThrText thr_text_line_unwrap (ThrText text, const ThrTextDialect *dialect);

/* The parts of a line. */

/* Reads "[duration us] | call", which is also how trace-cmd prints those events. */
gboolean thr_text_parse_call (ThrText text, ThrTextLine *line);

/* Adds the return address and the return value that such a @line may end in. */
void thr_text_add_call_notes (const ThrTextLine *line, ThrTextFields *fields);

/* Tells which event @body is. */
void thr_text_parse_body (ThrText body, const ThrTextDialect *dialect, ThrTextLine *line);

/* The same for function_graph's comments, where a marker has no symbol. */
void thr_text_parse_comment (ThrText comment, ThrTextLine *line);

/* Takes a function's name, and any offset, module and address that decorate it. Returns the name. */
ThrText thr_text_lex_symbol (ThrText *rest);

/* Adds the fields of an event, once its `info` is whole. */
void thr_text_add_event_fields (ThrTextLine *line, ThrTextFields *fields);
