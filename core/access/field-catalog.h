/* The names of the fields of each event type. A marker type declares none, so its
 * entries are read to find them. A catalog never changes once made. */

#pragma once

#include "core/access/column.h"

/* Of all marker types together; a program can put anything before an equals sign. */
#define THR_MAX_MARKER_FIELDS 65536

typedef struct _ThrFieldCatalog ThrFieldCatalog;

/* Holds a reference to @trace, and blocks if that has markers. With @wanted, indexed by
 * ThrTypeId, only those marker types are read. */
ThrFieldCatalog *
thr_field_catalog_new (ThrTrace *trace, const guint8 *wanted, GCancellable *cancellable, GError **error);
void thr_field_catalog_free (ThrFieldCatalog *self);

/* Whether entries of @type can have a value in @column. */
gboolean thr_field_catalog_has (const ThrFieldCatalog *self, ThrTypeId type, const ThrColumn *column);

/* A new column for the field @name. Fails with THR_ERROR_USAGE if @type has no such field. */
ThrColumn *thr_field_catalog_require (const ThrFieldCatalog *self,
                                      const ThrEventType *type,
                                      const char *name,
                                      GError **error);

/* Appends the names of the fields of @type to @names: a marker's own in alphabetical
 * order, then the declared ones. They last as long as the catalog. */
void thr_field_catalog_list (const ThrFieldCatalog *self, ThrTypeId type, GPtrArray *names);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrFieldCatalog, thr_field_catalog_free)
