/* Values that the recorder polled from /proc and /sys. */

#pragma once

#include "core/import/builder.h"

/* These add the samples of a SysStats or a ProcessStats. FALSE if it is damaged. */
gboolean thr_perfetto_read_system_stats (ThrBuilder *builder, ThrText stats, ThrTime time);
gboolean thr_perfetto_read_process_stats (ThrBuilder *builder, ThrText stats, ThrTime time);
