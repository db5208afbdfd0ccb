/* The bookmarks on the ruler, each as a flag with its name. */

#pragma once

#include "ui/graph/canvas.h"
#include "ui/graph/time-axis.h"

typedef struct
{
  const ThrBookmark *bookmark;
  PangoLayout *label;
  ThrBox box;
} ThrBookmarkFlag;

/* An array of ThrBookmarkFlag for those on @axis. A flag ends where the next begins, and of
 * bookmarks within a few pixels only the first gets one. It lasts until @bookmarks changes. */
GArray *thr_bookmark_flags_place (ThrBookmarks *bookmarks, const ThrTimeAxis *axis, PangoContext *context);

/* Their poles reach down to @bottom. */
void thr_bookmark_flags_draw (const GArray *flags, GtkSnapshot *snapshot, double bottom);

/* The bookmark of the first flag that reaches in between @left and @right, or NULL. */
const ThrBookmark *thr_bookmark_flags_find (const GArray *flags, double left, double right);
