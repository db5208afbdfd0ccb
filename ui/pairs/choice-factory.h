/* For drop-downs of names that a file chooses. */

#pragma once

#include <gtk/gtk.h>

/* Makes a drop-down of GtkStringObject ellipsize long ones, where it would ask for their whole width. */
void thr_drop_down_shorten_choices (GtkDropDown *drop_down);
