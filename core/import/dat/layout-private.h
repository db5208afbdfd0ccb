/* What the parts that fill a ThrDatLayout share. */

#pragma once

#include "core/import/dat/scanner.h"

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

/* Completes `page_format` from the HEADERS section. */
gboolean thr_dat_layout_read_page_format (ThrDatLayout *self, GError **error);

/* Where a buffer's page size is not the kernel's, lets its pages decide between the two. */
void thr_dat_layout_check_page_sizes (ThrDatLayout *self);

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

/* Makes the CPUs of every buffer keep the promises of ThrDatCpu. */
void thr_dat_layout_check_cpus (ThrDatLayout *self);

/* Gives each CPU its statistics, and the layout its narrowing. */
gboolean thr_dat_layout_read_statistics (ThrDatLayout *self, GError **error);

/* Whether @line begins the statistics of an instance. If so, it sets @name. */
gboolean thr_dat_parse_statistics_heading (ThrText line, ThrText *name);
