/* What a reload does to a filter. */

#pragma once

#include "core/filter/filter.h"

ThrFilter *carry_filter_over (const ThrFilter *filter, const ThrTrace *old_trace, const ThrTrace *new_trace);
