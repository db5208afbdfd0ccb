/* The window's commands that write files. */

#pragma once

#include "app/window/trace-page.h"

/* Adds export, which asks, and export-to((sss) subject, format, path), which does not. */
void thr_export_actions_add (ThrTracePage *page);
