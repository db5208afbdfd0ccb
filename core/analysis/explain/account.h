/* An explanation in words, for the window and the terminal alike. Its strings are
 * translated and printable, and may hold links. */

#pragma once

#include "core/analysis/explain/explanation.h"

/* Text with links in it. A link is a piece of a string, so sentences are put together
 * with printf and translated whole. Its marks are control characters, which printable
 * text never has. */

typedef enum
{
  THR_LINK_EVENT,   /* `entry` */
  THR_LINK_TASK,    /* what `task` was doing at `time` */
  THR_LINK_CPU,     /* `cpu` */
  THR_LINK_SUBJECT, /* `subject`, to be explained in its turn */
} ThrLinkKind;

typedef struct
{
  ThrLinkKind kind;
  ThrEntryId entry;
  ThrTaskId task;
  ThrTime time;
  ThrCpuId cpu;
  ThrSubject subject;
} ThrLink;

#define THR_LINK_NONE G_MAXUINT

/* Takes the next piece off @phrase, with its link or THR_LINK_NONE. Returns FALSE at the end. */
gboolean thr_phrase_next (const char **phrase, ThrText *piece, guint *link);

/* A copy without its links. */
char *thr_phrase_to_text (const char *phrase);

/* Of causes or holders. The last then stands for all the rest. */
#define THR_MAX_SHARE_LINES 8

typedef enum
{
  THR_SECTION_CAUSES, /* in these three, a name and a duration each */
  THR_SECTION_NOISES,
  THR_SECTION_HOLDERS,
  THR_SECTION_FACTS, /* a label and a value each */
  THR_SECTION_NOTES, /* from here on, sentences with no value */
  THR_SECTION_MISSING,
  THR_N_SECTIONS
} ThrSectionId;

typedef struct
{
  const char *text;
  const char *value;  /* may be NULL */
  const char *remark; /* may be NULL */

  /* For a line with a duration. Both pointers are NULL unless it is about one alone. */
  ThrTime duration;
  const ThrCause *cause;
  const ThrHolder *holder;
} ThrAccountLine;

typedef struct
{
  const char *heading; /* may be NULL */
  GArray *lines;       /* ThrAccountLine; a section with none is not shown */
} ThrSection;

typedef struct
{
  ThrExplanation *explanation;
  const char *title;   /* what took how long; it has no links */
  const char *summary; /* why, in one sentence */
  ThrSection sections[THR_N_SECTIONS];
  const char *clauses[THR_MAX_DETAILED_CAUSES]; /* what each of the largest causes was */
  GArray *links;                                /* ThrLink */
  GPtrArray *strings;
} ThrAccount;

/* It holds a reference to @explanation, and never changes. */
ThrAccount *thr_account_new (ThrExplanation *explanation);
ThrAccount *thr_account_ref (ThrAccount *self);
void thr_account_unref (ThrAccount *self);

/* As plain lines. */
void thr_account_append_section (const ThrAccount *self, ThrSectionId id, GString *string);

/* The title, the summary, and the sections before @end. */
void thr_account_append (const ThrAccount *self, ThrSectionId end, GString *string);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrAccount, thr_account_unref)
