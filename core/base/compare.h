/* For comparison functions. */

#pragma once

/* -1, 0 or 1, for numbers whose difference might overflow. */
#define THR_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
