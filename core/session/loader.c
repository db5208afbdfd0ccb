/* Opens the files, imports each, and finishes the trace. */

#include "core/session/loader.h"

#include "core/base/error.h"
#include "core/import/assemble/assembly.h"
#include "core/import/ctf/ctf-importer.h"
#include "core/import/formats.h"
#include "core/track/cpu-runs.h"
#include "core/track/families.h"

typedef struct
{
  char *path; /* to open, if there is no input yet */
  ThrInput *input;
  ThrTime time_offset;
  const ThrImporter *importer;
} File;

struct _ThrLoader
{
  GArray *files;
  ThrTime from, to;
  guint64 byte_limit;
  ThrSymbolPlaces symbol_places;
  ThrProgress *progress;
};

static void
clear_file (gpointer data)
{
  File *file = data;

  g_free (file->path);
  g_clear_pointer (&file->input, thr_input_unref);
}

ThrLoader *
thr_loader_new (void)
{
  ThrLoader *self = g_new0 (ThrLoader, 1);

  self->files = g_array_new (FALSE, FALSE, sizeof (File));
  g_array_set_clear_func (self->files, clear_file);
  thr_loader_set_time_range (self, G_MININT64, G_MAXINT64);
  thr_loader_set_byte_limit (self, G_MAXUINT64);
  return self;
}

void
thr_loader_free (ThrLoader *self)
{
  g_array_unref (self->files);
  g_free (self);
}

void
thr_loader_add_file (ThrLoader *self, const char *path, ThrTime time_offset)
{
  File file = { .path = g_strdup (path), .time_offset = time_offset };

  g_array_append_val (self->files, file);
}

void
thr_loader_add_input (ThrLoader *self, ThrInput *input, ThrTime time_offset)
{
  thr_loader_add_input_as (self, input, time_offset, NULL);
}

void
thr_loader_add_input_as (ThrLoader *self, ThrInput *input, ThrTime time_offset, const ThrImporter *importer)
{
  File file = { .input = thr_input_ref (input), .time_offset = time_offset, .importer = importer };

  g_array_append_val (self->files, file);
}

void
thr_loader_set_time_range (ThrLoader *self, ThrTime from, ThrTime to)
{
  self->from = from;
  self->to = to;
}

void
thr_loader_set_symbol_places (ThrLoader *self, ThrSymbolPlaces places)
{
  self->symbol_places = places;
}

void
thr_loader_set_byte_limit (ThrLoader *self, guint64 n_bytes)
{
  self->byte_limit = n_bytes;
}

void
thr_loader_set_progress (ThrLoader *self, ThrProgress *progress)
{
  self->progress = progress;
}

/* All are opened before any is read, so that a wrong path fails at once. */
static gboolean
open_files (ThrLoader *self, ThrAssembly *assembly, GCancellable *cancellable, GError **error)
{
  for (guint i = 0; i < self->files->len; i++)
    {
      const File *file = &g_array_index (self->files, File, i);
      g_autoptr (ThrInput) input =
          file->input != NULL
              ? thr_input_ref (file->input)
              : (thr_ctf_is_at (file->path) ? thr_ctf_open : thr_input_open) (file->path, cancellable, error);

      if (input == NULL)
        {
          thr_error_name_file (error, file->path);
          return FALSE;
        }
      thr_assembly_add_builder (assembly, input, file->time_offset);
    }
  return TRUE;
}

static gboolean
import_files (ThrLoader *self, ThrAssembly *assembly, GError **error)
{
  for (guint i = 0; i < self->files->len; i++)
    if (!thr_import (g_array_index (self->files, File, i).importer, g_ptr_array_index (assembly->builders, i),
                     assembly->cancellable, error))
      return FALSE;
  return TRUE;
}

static ThrTrace *
assemble (ThrLoader *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrAssembly) assembly = thr_assembly_new (self->from, self->to, self->progress, cancellable);
  ThrTrace *trace = NULL;

  assembly->byte_limit = self->byte_limit;
  assembly->symbol_places = self->symbol_places;
  if (open_files (self, assembly, cancellable, error) && import_files (self, assembly, error))
    trace = thr_assembly_finish (assembly, error);
  if (trace == NULL)
    thr_assembly_explain_stop (assembly, error);
  return trace;
}

ThrTrace *
thr_loader_run (ThrLoader *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrTrace) trace = assemble (self, cancellable, error);

  if (trace == NULL || !thr_track_cpu_runs (trace, cancellable, error))
    return NULL;

  thr_families_assign (trace);
  thr_progress_set (self->progress, 1, 1);
  return g_steal_pointer (&trace);
}

ThrTrace *
thr_load_file (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrLoader) loader = thr_loader_new ();

  thr_loader_add_file (loader, path, 0);
  return thr_loader_run (loader, cancellable, error);
}
