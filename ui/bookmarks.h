/* Named instants of a trace, in time order. There is at most one at any time.
 *
 * Signals:
 *   changed () */

#pragma once

#include "core/session/workspace.h"

#include <glib-object.h>

#define THR_TYPE_BOOKMARKS (thr_bookmarks_get_type ())
G_DECLARE_FINAL_TYPE (ThrBookmarks, thr_bookmarks, THR, BOOKMARKS, GObject)

ThrBookmarks *thr_bookmarks_new (ThrTimeUnit time_unit);
ThrTimeUnit thr_bookmarks_get_time_unit (ThrBookmarks *self);

/* Removes all, for another trace. */
void thr_bookmarks_reset (ThrBookmarks *self, ThrTimeUnit time_unit);

/* A bookmark lasts until the next change. Its name is one printable line, never empty, and its note
 * is valid UTF-8. */
guint thr_bookmarks_get_length (ThrBookmarks *self);
const ThrBookmark *thr_bookmarks_get (ThrBookmarks *self, guint index);
const ThrBookmark *thr_bookmarks_find (ThrBookmarks *self, ThrTime time); /* NULL if there is none */

/* The number of bookmarks before @time, and so the index of the first at or after it. */
guint thr_bookmarks_count_before (ThrBookmarks *self, ThrTime time);

/* Adds a bookmark, or changes the one at @time, which is from 0 to THR_TIME_MAX. The texts
 * may be anything, or NULL: they are cleaned and cut, and the time stands in for no name. */
void thr_bookmarks_set (ThrBookmarks *self, ThrTime time, const char *name, const char *note);
void thr_bookmarks_remove (ThrBookmarks *self, ThrTime time);
