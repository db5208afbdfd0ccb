/* What is taken from an event's payload while it is at hand, so that nothing needs to
 * read the file again to know who is who, who ran, and who woke whom. */

#pragma once

#include "core/import/assemble/stream-writer-private.h"

/* Completes @row, and notes what @record says about tasks. */
typedef void (*ThrRoleReader) (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row);

/* One for each role but THR_ROLE_NONE. */
extern const ThrRoleReader thr_role_readers[THR_N_ROLES];
