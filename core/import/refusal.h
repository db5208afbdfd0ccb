/* Tells the user what a file that is no trace seems to be, and what to do about it. */

#pragma once

#include "core/base/text.h"

/* Sets @error for a file that begins with @head. */
void thr_refuse_file (ThrText head, GError **error);
