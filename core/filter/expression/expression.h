/* `EVENTS: EXPRESSION`, compiled for one trace. docs/filters.md describes the language.
 * Threads may share an expression freely. */

#pragma once

#include "core/access/field-catalog.h"
#include "core/base/bitmap.h"
#include "core/filter/expression/syntax.h"
#include "core/model/trace.h"

typedef struct _ThrExpression ThrExpression;

/* Never fails: what is wrong is kept in the result, and one with a syntax fault or an
 * unknown field hides nothing. Holds a reference to @trace.
 *
 * With a @catalog of @trace this is instant. With NULL it blocks to read the markers
 * that @text names, if any, since only their text says what fields they have. */
ThrExpression *thr_expression_new (const char *text, const ThrTrace *trace, const ThrFieldCatalog *catalog);
ThrExpression *thr_expression_ref (ThrExpression *self);
void thr_expression_unref (ThrExpression *self);

/* As it was given. */
const char *thr_expression_get_text (const ThrExpression *self);

/* ThrFault, in the order of the text. */
const GArray *thr_expression_get_faults (const ThrExpression *self);

/* The guint32 ids of the types that it names, ascending. */
const GArray *thr_expression_get_types (const ThrExpression *self);

/* Whether any of those types has all of its fields. If not, it hides nothing. */
gboolean thr_expression_tests_any (const ThrExpression *self);

/* Fails with THR_ERROR_USAGE at a syntax fault or an unknown field. For each event
 * pattern that names nothing, adds a message to @warnings, which owns its strings. */
gboolean thr_expression_check (const ThrExpression *self, GPtrArray *warnings, GError **error);

/* What can be checked without a trace. */
gboolean thr_expression_check_syntax (const char *text, GError **error);

/* The entries that it hides, for thr_bitmap_get() only. The first call to finish blocks
 * and uses all cores; later ones return the same bitmap, which belongs to @self. */
const ThrBitmap *thr_expression_get_hidden (ThrExpression *self, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrExpression, thr_expression_unref)

/* Writes an expression from a value that the user pointed at.
 * `EVENT: FIELD == VALUE`, or with `!=`, for the value that @entry has in its field or
 * marker field @field. It is printable whatever the value. NULL if there is no such value. */
char *thr_expression_compose (ThrTrace *trace, ThrEntryId entry, const char *field, gboolean is_equal);
