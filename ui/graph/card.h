/* The card beside the pointer that says what is under it. Unlike a tooltip, it keeps
 * up with the pointer at once. */

#pragma once

#include "ui/hit.h"

#include <gtk/gtk.h>

/* Draws @hit, which has a title, near a point of @widget and inside that.
 * @trace is needed only for a hit with a nearby entry. */
void thr_card_draw (GtkWidget *widget,
                    GtkSnapshot *snapshot,
                    const ThrTrace *trace,
                    const ThrHit *hit,
                    double x,
                    double y);
