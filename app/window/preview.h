/* Shows the start of a trace while all of it loads, and then more and more of it.
 *
 * Each part is loaded apart, beside the whole, and is at most a tenth of it. So every trace that a page
 * shows is an ordinary one, which never changes. */

#pragma once

#include "app/window/trace-page.h"
#include "core/base/job.h"

/* A session, and what a page needs to show it. */
typedef struct
{
  ThrSession *session;
  ThrVisibility *visibility; /* NULL until it is loaded */
} ThrLoad;

/* The data for a job. It takes a reference to @session. */
ThrLoad *thr_load_new (ThrSession *session);
gboolean thr_load_run (gpointer load, ThrJob *job, GError **error);
void thr_load_free (gpointer load);

typedef struct _ThrPreview ThrPreview;

/* Is given each part in turn. */
typedef void (*ThrPreviewFunc) (gpointer owner, const ThrLoad *part);

/* Call it before @whole is opened. NULL if that can have no parts. @owner must outlive it. For files so large
 * that they are sure to take a while, it starts at once. */
ThrPreview *thr_preview_new (const ThrSession *whole, ThrPreviewFunc func, gpointer owner);
void thr_preview_free (ThrPreview *self);

/* Begins with the first part, unless it has. */
void thr_preview_start (ThrPreview *self);
