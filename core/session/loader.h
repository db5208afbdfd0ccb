/* Imports files into one finished trace. It blocks. The programs use it through a ThrSession. */

#pragma once

#include "core/base/parallel.h"
#include "core/model/trace.h"

typedef struct _ThrImporter ThrImporter;
typedef struct _ThrLoader ThrLoader;

ThrLoader *thr_loader_new (void);
void thr_loader_free (ThrLoader *self);

/* Files are merged on one timeline, each moved by its @time_offset. "-" is standard input. */
void thr_loader_add_file (ThrLoader *self, const char *path, ThrTime time_offset);
void thr_loader_add_input (ThrLoader *self, ThrInput *input, ThrTime time_offset);

/* Skips the detection of its format. */
void
thr_loader_add_input_as (ThrLoader *self, ThrInput *input, ThrTime time_offset, const ThrImporter *importer);

/* Keeps only the entries from @from up to, but not including, @to. */
void thr_loader_set_time_range (ThrLoader *self, ThrTime from, ThrTime to);

void thr_loader_set_symbol_places (ThrLoader *self, ThrSymbolPlaces places);

/* Stops after about @n_bytes of the files, for a first picture. That fails for a format that must be
 * read whole, such as one that is packed by gzip. */
void thr_loader_set_byte_limit (ThrLoader *self, guint64 n_bytes);

/* For another thread to poll while the loader runs. */
void thr_loader_set_progress (ThrLoader *self, ThrProgress *progress);

/* Returns a trace whose CPU lanes and list can be drawn. Other tracks are built
 * from it when needed. An error's message is printable and names the file. */
ThrTrace *thr_loader_run (ThrLoader *self, GCancellable *cancellable, GError **error);

/* Loads one whole file. */
ThrTrace *thr_load_file (const char *path, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrLoader, thr_loader_free)
