/* A rule as a small label that can be edited and removed. */

#pragma once

#include "ui/document.h"

#include <gtk/gtk.h>

/* For the rule at @position in the present filter. It uses the window's actions
 * `edit-rule` and `remove-rule`, so it is good only until the filter changes. */
GtkWidget *thr_chip_new (ThrDocument *document, guint position);
