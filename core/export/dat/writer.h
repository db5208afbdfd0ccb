/* Writes a version 7 trace.dat, compressed with zstd, from pages that come in any order of CPUs.
 *
 * If a call fails because the disk is full, thr_dat_writer_finish() still makes a whole
 * file of what was accepted. The file is written from start to end, so it may be a pipe. */

#pragma once

#include "core/base/output-file.h"
#include "core/base/text.h"
#include "core/model/dat.h"

typedef struct _ThrDatWriter ThrDatWriter;

/* @output must outlive the writer. */
ThrDatWriter *thr_dat_writer_new (ThrOutputFile *output, const ThrDatMachine *machine, GError **error);
void thr_dat_writer_free (ThrDatWriter *self);

/* @id is that of a section of metadata. It replaces any earlier contents, unless it fails. */
gboolean thr_dat_writer_set_section (ThrDatWriter *self, ThrDatId id, ThrText contents, GError **error);

/* Not for the options that the writer makes itself: the buffers, sections, clock and CPU count. */
void thr_dat_writer_add_option (ThrDatWriter *self, guint16 id, ThrText value);

/* Returns the number of the buffer with this name and page size, adding it if it is new.
 * They count from 0. @name is "" for the top level, and @clock may be NULL. */
guint thr_dat_writer_add_buffer (ThrDatWriter *self, const char *name, const char *clock, guint32 page_size);

/* @pages are whole pages of @buffer, and @cpu is below the machine's count. */
gboolean
thr_dat_writer_add_pages (ThrDatWriter *self, guint buffer, guint32 cpu, ThrText pages, GError **error);

/* About how large the file would be now. */
guint64 thr_dat_writer_get_size (const ThrDatWriter *self);

/* Writes the file, but does not commit it. Only thr_dat_writer_get_size(), which is then
 * exact, and thr_dat_writer_free() may follow. */
gboolean thr_dat_writer_finish (ThrDatWriter *self, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrDatWriter, thr_dat_writer_free)
