/* A name that the user gave, turned into the way to read it from entries of one type. */

#pragma once

#include "core/access/field-catalog.h"
#include "core/access/scan.h"

typedef enum
{
  THR_REF_FIELD,
  THR_REF_NARROW_FIELD, /* unsigned and under 64 bits, so it is promoted to a signed value */
  THR_REF_TASK_STATE,   /* prev_state, as bits or as letters */
  THR_REF_MARKER_KEY,
  THR_REF_CPU,
  THR_REF_PID,
  THR_REF_COMM,
} ThrFieldRefKind;

typedef struct
{
  ThrFieldRefKind kind;
  const ThrField *field;
  ThrText key;
} ThrFieldRef;

/* CPU, PID and COMM, then NULL. */
extern const char *const thr_own_field_names[];

/* Finds a field of @type, or else one of the entry's own. @name must outlive @self. */
gboolean thr_field_ref_init (ThrFieldRef *self,
                             const ThrEventType *type,
                             const char *name,
                             const ThrFieldCatalog *catalog);

/* Likewise, but fails with THR_ERROR_USAGE and a message for people. */
gboolean thr_field_ref_require (ThrFieldRef *self,
                                const ThrEventType *type,
                                const char *name,
                                const ThrFieldCatalog *catalog,
                                GError **error);

/* Finds only the entry's own, which all types have. */
gboolean thr_field_ref_init_own (ThrFieldRef *self, const char *name);

/* A string in the value lasts until @cursor moves. A task state is a number. */
ThrValue thr_field_ref_read (const ThrFieldRef *self, ThrEntryCursor *cursor);

/* Likewise, but as a word where there is one: a task state as letters, for which
 * @scratch is used, and an address as its symbol. */
ThrValue thr_field_ref_read_word (const ThrFieldRef *self, ThrEntryCursor *cursor, GString *scratch);
