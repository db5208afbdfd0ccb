/* Reading or writing a file for a page, on a worker. The window waits for a write before
 * it closes, and the program outlasts any job, so neither a file nor an error is lost. */

#pragma once

#include "app/window/trace-page.h"

typedef struct
{
  /* On the worker. Returns a new message for a toast, or else sets @error. */
  char *(*work) (gpointer data, GCancellable *cancellable, GError **error);

  /* On the main thread, unless the page has left its window. */
  void (*finish) (ThrTracePage *page, gpointer data, gboolean succeeded);

  /* On the main thread, last. */
  GDestroyNotify free;
} ThrPageJobClass;

/* Takes @data. @class must be static. @output is the file that the job writes, if any, and
 * @cancellable may be NULL. */
void thr_page_job_start (ThrTracePage *page,
                         const ThrPageJobClass *class,
                         gpointer data,
                         const char *output,
                         GCancellable *cancellable);
