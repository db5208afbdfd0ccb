/* Text with links in it. A link is a piece of a string, so sentences are put together
 * with printf and translated whole. Its marks are control characters, which printable
 * text never has. */

#pragma once

#include "core/query/latency/waits.h"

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

/* @text as a link to the ThrLink numbered @link. */
char *thr_phrase_new_link (const char *text, guint link);

/* Takes the next piece off @phrase, with its link or THR_LINK_NONE. Returns FALSE at the end. */
gboolean thr_phrase_next (const char **phrase, ThrText *piece, guint *link);

/* Appends it without its links. */
void thr_phrase_append_plain (const char *phrase, GString *string);
