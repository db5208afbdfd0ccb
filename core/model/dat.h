/* What the reader and the writer of trace.dat files have in common. */

#pragma once

#include <glib.h>

#define THR_DAT_MAGIC "\x17\x08\x44tracing"

/* Options and version 7's sections share these numbers. */
typedef enum
{
  THR_DAT_ID_OPTIONS = 0, /* as an option, it ends the list */
  THR_DAT_ID_DATE = 1,
  THR_DAT_ID_CPU_STATISTICS = 2,
  THR_DAT_ID_BUFFER = 3,
  THR_DAT_ID_CLOCK = 4,
  THR_DAT_ID_UNAME = 5,
  THR_DAT_ID_OFFSET = 7,
  THR_DAT_ID_CPU_COUNT = 8,
  THR_DAT_ID_VERSION = 9,
  THR_DAT_ID_TIME_SHIFT = 12,
  THR_DAT_ID_TSC_TO_NS = 14,
  THR_DAT_ID_STRINGS = 15,
  THR_DAT_ID_HEADERS = 16,
  THR_DAT_ID_FTRACE_FORMATS = 17,
  THR_DAT_ID_EVENT_FORMATS = 18,
  THR_DAT_ID_SYMBOLS = 19,
  THR_DAT_ID_PRINTK_FORMATS = 20,
  THR_DAT_ID_COMMAND_LINES = 21,
  THR_DAT_ID_TEXT_BUFFER = 22,
  THR_DAT_ID_BTF = 23,
  THR_DAT_ID_LAST_BOOT = 24,
  THR_DAT_ID_MODULES = 25,
  THR_DAT_FIRST_UNKNOWN_ID,
  THR_DAT_N_IDS = 64 /* with room for the sections of later writers */
} ThrDatId;

typedef struct
{
  guint16 id;
  GBytes *value;
} ThrDatOption;

/* An entry's first word holds its kind and the time since the entry before. */
#define THR_DAT_KIND_BITS 5
#define THR_DAT_DELTA_BITS 27

enum
{
  THR_DAT_KIND_LONG_EVENT = 0, /* 1 to 28 are events of that many words */
  THR_DAT_KIND_PADDING = 29,
  THR_DAT_KIND_TIME_EXTEND = 30,
  THR_DAT_KIND_TIME_STAMP = 31,
};

/* In a page's commit word, above the length of its data. */
#define THR_DAT_COMMIT_LOST (1u << 31)
#define THR_DAT_COMMIT_LOST_COUNTED (1u << 30)

typedef struct
{
  guint32 size;
  guint8 long_size; /* the kernel's, which is that of the commit word */
  guint8 data_offset;
  guint8 big_endian;
} ThrDatPageFormat;

/* The machine that was traced. */
typedef struct
{
  gboolean big_endian;
  guint user_long_size;
  guint32 page_size;
  guint32 n_cpus;
} ThrDatMachine;

typedef struct
{
  const char *buffer; /* "" for the top level */
  const char *clock;  /* NULL if unknown */
  ThrDatPageFormat page_format;
  guint32 ns_per_tick; /* of that clock; 1 if the events' times are its stamps */
} ThrDatOriginStream;

/* All that it takes, beside a source's records, to write them as a trace.dat again.
 * It borrows from the source. */
typedef struct
{
  ThrDatMachine machine;
  GBytes *sections[THR_DAT_N_IDS]; /* decompressed; NULL if missing or unreadable */
  GArray *options;                 /* ThrDatOption: those that hold for any part of the events */
  ThrDatOriginStream *streams;     /* in the order that the source added them */
} ThrDatOrigin;

static inline void
thr_dat_origin_clear (ThrDatOrigin *self)
{
  for (guint id = 0; id < THR_DAT_N_IDS; id++)
    g_clear_pointer (&self->sections[id], g_bytes_unref);
  g_clear_pointer (&self->options, g_array_unref);
  g_clear_pointer (&self->streams, g_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrDatOrigin, thr_dat_origin_clear)
