/* The context menu of the event list's header. */

#pragma once

#include "ui/list/event-grid.h"

/* For the column at @index, or for none if that is -1. It offers the fields of the rows on screen. */
GMenu *thr_header_menu_new (ThrEventGrid *grid, ThrColumnLayout *layout, int index);
