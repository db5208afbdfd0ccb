/* Where everything is in a trace.dat, in the same terms for versions 6 and 7.
 * A layout never changes once it is read, so threads share it. */

#pragma once

#include "core/base/input.h"
#include "core/base/reader.h"
#include "core/base/text.h"
#include "core/base/unpack.h"
#include "core/import/dat/format/sections.h"
#include "core/import/dat/page.h"
#include "core/import/dat/scanner.h"
#include "core/model/source.h"

#define THR_DAT_MAX_FILE_SIZE (G_GUINT64_CONSTANT (1) << 42)
#define THR_DAT_MAX_CHUNK_SIZE (16u << 20)   /* once decompressed; also the largest page */
#define THR_DAT_MAX_OPTIONS_SIZE (64u << 20) /* all together */
#define THR_DAT_MAX_OPTIONS (1u << 18)
#define THR_DAT_MAX_BUFFERS 1024
#define THR_DAT_MAX_WARNINGS 12 /* of one kind */

typedef struct
{
  ThrDatId id;
  guint64 offset; /* of its contents; 0 if the file has no such section */
  guint64 size;   /* in the file */
  gboolean is_compressed;
} ThrDatSection;

/* What the kernel had counted for one CPU when the recording ended. */
typedef struct
{
  guint64 n_entries;         /* events that were still in its buffer */
  guint64 n_read;            /* that had been taken from it */
  guint64 n_overrun;         /* that were overwritten */
  guint64 n_dropped;         /* that were refused, because it was full and may not overwrite */
  guint64 n_commit_overruns; /* that were refused, because interrupts filled it within one event */
} ThrDatStatistics;

/* The pages of one CPU. They lie inside the file, and no two CPUs share any. */
typedef struct
{
  guint32 number;
  guint64 offset;
  guint64 size;    /* if compressed, writers may leave the count of chunks out of this */
  gboolean is_cut; /* there were more, and a warning says so */
  ThrDatStatistics statistics;
} ThrDatCpu;

typedef struct
{
  char *name;  /* "" for the top level */
  char *clock; /* NULL if the file does not say */
  ThrDatPageFormat page_format;
  gboolean is_compressed;
  GArray *cpus;      /* ThrDatCpu; none for a CPU that logged and lost nothing */
  ThrText last_boot; /* the kernel's last_boot_info, if its events are from before a reboot */
} ThrDatBuffer;

typedef struct
{
  guint64 start;  /* among the unpacked bytes of its CPU */
  guint64 offset; /* in the file */
} ThrDatChunkPlace;

typedef struct
{
  const ThrDatBuffer *buffer;
  const ThrDatCpu *cpu;
  GArray *chunks; /* ThrDatChunkPlace, of those that have been loaded */
} ThrDatStream;

typedef struct
{
  ThrInput *input;
  guint version;
  gboolean big_endian;
  guint user_long_size;
  ThrPacking compression;
  ThrDatPageFormat page_format; /* a buffer may have another size */
  guint32 kernel_page_size;     /* as header_page gives it, or 0 */

  /* The metadata, by id. Those from HEADERS to COMMAND_LINES are alike in both versions. */
  ThrDatSection sections[THR_DAT_N_IDS];

  GArray *options;    /* ThrDatOption in file order, but for those that hold file offsets */
  GPtrArray *buffers; /* ThrDatBuffer */
  GHashTable *buffers_by_name;
  ThrNarrowing narrowing;
  guint n_cpus;        /* of all buffers together */
  gboolean has_text;   /* a latency tracer's report is stored as text */
  GPtrArray *warnings; /* strings: what is missing or doubtful */
} ThrDatLayout;

/* Reads the headers and tables of @input, and finds what it can of those that are lost. */
ThrDatLayout *thr_dat_layout_read (ThrInput *input, GCancellable *cancellable, GError **error);
void thr_dat_layout_free (ThrDatLayout *self);

/* The contents of @section, decompressed. */
GBytes *thr_dat_layout_read_section (const ThrDatLayout *self, const ThrDatSection *section, GError **error);

/* The most that the file may decompress to. */
guint64 thr_dat_layout_get_growth_limit (const ThrDatLayout *self);

/* An option's text, up to its first NUL. */
ThrText thr_dat_option_get_text (const ThrDatOption *self);

/* The first option with @id, or NULL. */
const ThrDatOption *thr_dat_layout_find_option (const ThrDatLayout *self, ThrDatId id);

/* NULL if there is none of that name. */
ThrDatBuffer *thr_dat_layout_find_buffer (const ThrDatLayout *self, ThrText name);

/* For messages: "event formats". */
const char *thr_dat_describe_section (ThrDatId id);

/* For messages: "CPU 3", or "CPU 3 of instance “irqs”". */
char *thr_dat_buffer_describe_cpu (const ThrDatBuffer *self, const ThrDatCpu *cpu);

static inline guint64
thr_dat_statistics_count_lost (const ThrDatStatistics *self)
{
  return self->n_overrun + self->n_dropped + self->n_commit_overruns;
}

static inline ThrReader
thr_dat_layout_make_reader (const ThrDatLayout *self, GBytes *bytes)
{
  return thr_reader_make (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), self->big_endian);
}

static inline ThrDatScanner
thr_dat_layout_make_scanner (const ThrDatLayout *self, guint64 position, const char *what)
{
  return (ThrDatScanner){ self->input, self->big_endian, position, what };
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrDatLayout, thr_dat_layout_free)

/* For the readers of each version. */

void thr_dat_layout_warn (ThrDatLayout *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Turns @cause into a warning that goes on with @consequence, and returns TRUE.
 * A limit or a cancellation is no damage to work around, so it goes to @error. */
gboolean
thr_dat_layout_forgive (ThrDatLayout *self, const GError *cause, const char *consequence, GError **error);

/* A new buffer with no CPUs and the file's page format, which the layout owns. */
ThrDatBuffer *thr_dat_layout_add_buffer (ThrDatLayout *self, const char *name, GError **error);

typedef struct
{
  guint count;
  guint64 size;
} ThrDatOptionTally;

/* Counts one more option, of @size bytes at @offset, against the limits. */
gboolean thr_dat_option_tally_add (ThrDatOptionTally *self, guint64 offset, guint64 size, GError **error);

gboolean thr_dat_page_size_is_valid (guint64 size);

/* The clock in use, from text such as "[local] global counter", or NULL. */
char *thr_dat_parse_clock (ThrText text);

/* Whether @line begins the statistics of an instance. If so, it sets @name. */
gboolean thr_dat_parse_statistics_heading (ThrText line, ThrText *name);

/* Completes `page_format` from the HEADERS section. */
gboolean thr_dat_layout_read_page_format (ThrDatLayout *self, GError **error);

/* Where a buffer's page size is not the kernel's, lets its pages decide between the two. */
void thr_dat_layout_check_page_sizes (ThrDatLayout *self);

/* Makes the CPUs of every buffer keep the promises of ThrDatCpu. */
void thr_dat_layout_check_cpus (ThrDatLayout *self);

/* These go on from the page size, where the versions part. */
gboolean
thr_dat_layout_read_v6 (ThrDatLayout *self, guint64 offset, GCancellable *cancellable, GError **error);
gboolean
thr_dat_layout_read_v7 (ThrDatLayout *self, guint64 offset, GCancellable *cancellable, GError **error);

/* Adds a buffer for version 7 data whose table of CPUs is lost. */
gboolean thr_dat_layout_salvage (ThrDatLayout *self,
                                 const ThrDatSection *data,
                                 GCancellable *cancellable,
                                 GError **error);

/* Adds a copy of @cpu to @buffer, unless it has neither pages nor losses. */
gboolean
thr_dat_layout_add_cpu (ThrDatLayout *self, ThrDatBuffer *buffer, const ThrDatCpu *cpu, GError **error);
