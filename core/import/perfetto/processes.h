/* ProcessTree packets: what the recorder found in /proc. */

#pragma once

#include "core/import/builder.h"

/* Reports the processes and threads of @tree as facts at @time. FALSE if it is damaged. */
gboolean thr_perfetto_read_process_tree (ThrBuilder *builder, ThrText tree, ThrTime time);
