/* Text does not say which system an event is of, but the kernel's common names tell. */

#pragma once

#include "core/base/text.h"

/* NULL if @event is not known. */
const char *thr_text_find_system (ThrText event);
