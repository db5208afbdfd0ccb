/* Loads parts that grow tenfold. */

#include "app/window/preview.h"

#include "app/window/keeper.h"
#include <glib/gstdio.h>

/* So much takes under a tenth of a second in any format. */
#define FIRST_PART_SIZE ((guint64) 4 << 20)
#define SURELY_SLOW_SIZE ((guint64) 1 << 30)
#define MAX_GROWTH 10
#define MIN_GROWTH 3
#define MAX_SHARE 0.1

ThrLoad *
thr_load_new (ThrSession *session)
{
  return g_memdup2 (&(ThrLoad){ thr_session_ref (session) }, sizeof (ThrLoad));
}

gboolean
thr_load_run (gpointer load, ThrJob *job, GError **error)
{
  ThrLoad *self = load;
  ThrSession *session = self->session;
  GCancellable *cancellable = thr_job_get_cancellable (job);

  /* The trace may be the one that a page has just kept work for. */
  thr_keeper_wait ();
  if (thr_session_open (session, thr_job_get_progress (job), cancellable, error))
    self->visibility = thr_visibility_new (session->trace, session->filter, cancellable, error);
  return self->visibility != NULL
         && thr_cpu_usage_index (self->visibility->cpu_usage, NULL, NULL, cancellable, error);
}

static void
free_load_now (gpointer data)
{
  ThrLoad *self = data;

  g_clear_pointer (&self->visibility, thr_visibility_unref);
  thr_session_unref (self->session);
  g_free (self);
}

/* One that was cancelled or failed may hold the last reference to a trace. */
void
thr_load_free (gpointer load)
{
  thr_job_free_later (load, free_load_now);
}

struct _ThrPreview
{
  ThrSession *model; /* never opened */
  ThrPreviewFunc func;
  gpointer owner;
  ThrJob *loading;
  gboolean has_started;
};

static void on_part_loaded (gpointer owner, gpointer data, const GError *error);

typedef struct
{
  ThrLoad load; /* first, so that it is freed as one */
  ThrPreview *preview;
} Part;

static void
load_part (ThrPreview *self, guint64 n_bytes)
{
  static const ThrJobClass class = { thr_load_run, on_part_loaded, thr_load_free };
  Part part = { { thr_session_new_for_start (self->model, n_bytes) }, self };

  if (part.load.session != NULL)
    thr_job_start (&self->loading, NULL, &class, g_memdup2 (&part, sizeof part));
}

/* What is wrong with a trace is for the load of the whole to say. */
static void
on_part_loaded (gpointer owner, gpointer data, const GError *error)
{
  const Part *part = data;
  const ThrSession *session = part->load.session;
  ThrPreview *self = part->preview;
  double growth;

  if (error != NULL || !thr_trace_is_partial (session->trace))
    return;

  growth = MIN (MAX_GROWTH, MAX_SHARE / session->trace->share_read);
  if (growth >= MIN_GROWTH)
    load_part (self, (guint64) (growth * (double) session->byte_limit));
  self->func (self->owner, &part->load);
}

static guint64
add_up_sizes (const GArray *files)
{
  guint64 total = 0;
  GStatBuf status;

  for (guint i = 0; i < files->len; i++)
    total += g_stat (g_array_index (files, ThrSavedFile, i).path, &status) == 0 ? status.st_size : 0;
  return total;
}

ThrPreview *
thr_preview_new (const ThrSession *whole, ThrPreviewFunc func, gpointer owner)
{
  ThrSession *model = thr_session_new_for_start (whole, 0);
  ThrPreview *self = model != NULL ? g_memdup2 (&(ThrPreview){ model, func, owner }, sizeof *self) : NULL;

  if (self != NULL && add_up_sizes (model->files) >= SURELY_SLOW_SIZE)
    thr_preview_start (self);
  return self;
}

void
thr_preview_free (ThrPreview *self)
{
  thr_job_cancel (&self->loading);
  thr_session_unref (self->model);
  g_free (self);
}

void
thr_preview_start (ThrPreview *self)
{
  if (!self->has_started)
    load_part (self, FIRST_PART_SIZE);
  self->has_started = TRUE;
}
