#include "tests/support/test-trace.h"
