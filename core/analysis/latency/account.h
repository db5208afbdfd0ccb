/* An explanation in words, for the window and the terminal alike. Its strings are
 * translated and printable, and may hold links. */

#pragma once

#include "core/analysis/latency/explanation.h"
#include "core/analysis/latency/waits.h"

/* Text with links in it. A link is a piece of a string, so sentences are put together
 * with printf and translated whole. Its marks are control characters, which printable
 * text never has. */

typedef enum
{
  THR_LINK_EVENT, /* `entry` */
  THR_LINK_TASK,  /* what `task` was doing at `time` */
  THR_LINK_CPU,   /* `cpu` */
  THR_LINK_WAIT,  /* `wait`, to be explained in its turn */
} ThrLinkKind;

typedef struct
{
  ThrLinkKind kind;
  ThrEntryId entry;
  ThrTaskId task;
  ThrTime time;
  ThrCpuId cpu;
  ThrWait wait;
} ThrLink;

#define THR_LINK_NONE G_MAXUINT

/* Takes the next piece off @phrase, with its link or THR_LINK_NONE. Returns FALSE at the end. */
gboolean thr_phrase_next (const char **phrase, ThrText *piece, guint *link);

#define THR_MAX_HOLDER_LINES 8

typedef enum
{
  THR_SECTION_FACTS,   /* a label and a value each */
  THR_SECTION_HOLDERS, /* a name and a duration each */
  THR_SECTION_NOTES,   /* from here on, sentences with no value */
  THR_SECTION_CHAIN,
  THR_SECTION_MISSING,
  THR_N_SECTIONS
} ThrSectionId;

typedef struct
{
  const char *text;
  const char *value;       /* may be NULL */
  const char *remark;      /* a holder's slice, priority and CPU; may be NULL */
  const ThrHolder *holder; /* NULL unless the line is about one alone */
} ThrAccountLine;

typedef struct
{
  const char *heading; /* NULL for the facts */
  GArray *lines;       /* ThrAccountLine; a section with none is not shown */
} ThrSection;

typedef struct
{
  const ThrExplanation *explanation;
  const char *title;
  ThrSection sections[THR_N_SECTIONS];
  GArray *links; /* ThrLink */
  GPtrArray *strings;
} ThrAccount;

/* @explanation must outlive the result. Many small holders share one line. */
ThrAccount *thr_account_new (const ThrExplanation *explanation);
void thr_account_free (ThrAccount *self);

/* As plain lines. */
void thr_account_append_section (const ThrAccount *self, ThrSectionId id, GString *string);

/* The title, and the sections before @end. */
void thr_account_append (const ThrAccount *self, ThrSectionId end, GString *string);

/* Sentences on the waits that are not counted; empty if there are none. */
char *thr_left_out_describe (const ThrLeftOut *self, ThrTimeUnit unit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrAccount, thr_account_free)
