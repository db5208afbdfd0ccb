/* Pictures of what held a CPU, in the colours of the graph. They copy what they need. */

#pragma once

#include "core/query/latency/account.h"

#include <gtk/gtk.h>

/* Each holder's share of the wait, side by side. */
GtkWidget *thr_holder_bar_new (const ThrAccount *account);

/* A small square in the colour of @holder, or of the rest if that is NULL. */
GtkWidget *thr_holder_swatch_new (const ThrHolder *holder, const ThrTrace *trace);
