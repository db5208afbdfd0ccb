/* libbabeltrace2 aborts on some damaged traces, so it runs in a program of its own. That writes what it reads
 * in this form, in the machine's byte order, with the kernel's names and numbers in place of LTTng's. */

#pragma once

#include <glib.h>

/* The variable of the environment that has the path of that program. */
#define THR_CTF_READER_VARIABLE "THRESHER_CTF_READER"

/* Items follow this. */
#define THR_CTF_MAGIC "\x17\x08thresher ctf\n"

#define THR_CTF_NO_CPU G_MAXUINT32

/* So that a field's place and length fit in a word. */
#define THR_CTF_MAX_PAYLOAD G_MAXUINT16

/* A payload has a slot for each field: its number, or a __data_loc word for its text. */
#define THR_CTF_SLOT_SIZE 8

typedef enum
{
  THR_CTF_TYPE,    /* a system, a name, and a letter and a name for each field; each ends with a NUL */
  THR_CTF_EVENT,   /* a payload. Its `number` counts the types before its own */
  THR_CTF_GAP,     /* `number` events were lost, or it is 0 */
  THR_CTF_THREAD,  /* the name of `pid`, which may be empty; `number` is its process */
  THR_CTF_PROCESS, /* `number` is the parent of `pid` */
  THR_CTF_RELEASE, /* the kernel's */
  THR_CTF_END,     /* why it could not read on, or nothing */
} ThrCtfKind;

typedef enum
{
  THR_CTF_SIGNED = 'd',
  THR_CTF_UNSIGNED = 'u',
  THR_CTF_HEX = 'x',
  THR_CTF_TEXT = 's',
} ThrCtfLetter;

typedef struct
{
  guint8 kind;
  guint8 is_userspace;
  guint16 size; /* of the bytes that follow */
  guint32 cpu;
  gint32 pid;
  guint32 number;
  gint64 time;
} ThrCtfItem;
