/* An event's print format, compiled. It never changes, so threads share it with no lock.
 *
 * An argument that only the running kernel could work out is shown as "?", and the
 * fields that nothing else shows then follow the text as name=value. */

#pragma once

#include "core/import/dat/format/kernel.h"

typedef struct _ThrFormatter ThrFormatter;

/* @print_format is what follows "print fmt:". Borrows the fields of @type. Returns NULL
 * if the format is damaged, or has arguments and none that can be worked out. */
ThrFormatter *thr_formatter_new (ThrText print_format, const ThrEventType *type, const ThrKernel *kernel);
void thr_formatter_free (ThrFormatter *self);

/* Whether every argument can be worked out. */
gboolean thr_formatter_is_complete (const ThrFormatter *self);

/* Returns FALSE if @record does not suit the format, as when it is too short or holds
 * a zero divisor; some text may have been appended by then. */
gboolean
thr_formatter_append (const ThrFormatter *self, ThrKernel *kernel, const ThrRecord *record, GString *string);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrFormatter, thr_formatter_free)
