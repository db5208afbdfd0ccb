/* What the kernel log, and the programs that show or keep it, put before each line of a dump. */

#pragma once

#include "core/base/text.h"

/* Removes all such prefixes from @text. Returns whether it had any. */
gboolean thr_text_scan_log_prefix (ThrText *text);
