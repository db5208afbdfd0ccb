/* How a trace that is being opened takes up the work that was kept for it.
 *
 *   Opened              Shows                           Offers
 *   plainly             the kept work                   to start afresh
 *   with rules          those, and the rest as kept     the kept rules
 *   by a workspace      just that                       the kept work
 *   in place of a page  that page's work                -
 *   recorded anew       nothing; or on reloading, the   the rules of the old recording,
 *                       page's work but its bookmarks   and a list of its bookmarks
 *
 * All of this is for the worker that loads the trace. */

#pragma once

#include "app/window/open-request.h"

typedef enum
{
  THR_RESUMED_NOTHING,
  THR_RESUMED_ALL,
  THR_RESUMED_BUT_RULES,
  THR_RESUMED_WORKSPACE,
  THR_RESUMED_NEW_RECORDING,
} ThrResumed;

struct _ThrResumption
{
  ThrKeptWork *kept;
  ThrWorkspaceParts unsaved, borrowed; /* for thr_kept_work_begin() */

  ThrResumed outcome;
  gboolean has_kept_offsets;

  /* These may be NULL. */
  ThrWorkspace *work;    /* to show, if the request has no workspace */
  ThrWorkspace *earlier; /* to offer */
  ThrWorkspace *left;    /* the bookmarks that stay with an older recording; its `path` is where */
};

/* Where work is kept. It may not exist. */
char *thr_get_kept_work_folder (void);

/* Call this before loading. It gives the files of @request the offsets that were kept. */
ThrResumption *thr_resumption_new (ThrOpenRequest *request, GPtrArray *warnings);
void thr_resumption_free (ThrResumption *self);

/* Call this after loading. It returns the rules to start with, given those of `make_filter`.
 * Either may be NULL. */
ThrFilter *thr_resumption_choose (ThrResumption *self,
                                  ThrOpenRequest *request,
                                  const ThrTrace *trace,
                                  ThrFilter *given,
                                  GPtrArray *warnings);

/* What the new page is to show, or NULL. */
ThrWorkspace *thr_resumption_get_work (const ThrResumption *self, const ThrOpenRequest *request);
