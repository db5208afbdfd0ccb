/* Compares the open trace with another file, on a worker. */

#pragma once

#include "core/query/compare/comparison.h"
#include "ui/document.h"

/* A finished comparison. It never changes. */
typedef struct
{
  ThrDigest *open, *other;
  char *other_path;
  ThrInputSet *other_inputs;
  GPtrArray *warnings; /* from loading the other file */
  gboolean open_is_after;
  ThrSheet *sheets[THR_N_COMPARED];
} ThrComparison;

ThrComparison *thr_comparison_ref (ThrComparison *self);
void thr_comparison_unref (ThrComparison *self);

/* These start a task, which the caller owns. It has its own GCancellable, and no source object. */

/* The open trace is the one before. */
GTask *
thr_compare_job_load (ThrDocument *document, const char *path, GAsyncReadyCallback callback, gpointer data);

/* The other trace of @comparison, which is not read again, against that of @document. */
GTask *thr_compare_job_renew (ThrDocument *document,
                              const ThrComparison *comparison,
                              GAsyncReadyCallback callback,
                              gpointer data);

/* The same traces, the other way round. */
GTask *thr_compare_job_swap (const ThrComparison *comparison, GAsyncReadyCallback callback, gpointer data);

/* A ThrFractionFunc. */
double thr_compare_job_get_fraction (gpointer task);

ThrComparison *thr_compare_job_finish (GTask *task, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrComparison, thr_comparison_unref)
