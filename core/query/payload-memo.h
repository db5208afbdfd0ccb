/* Remembers a verdict for recent payloads. Traces repeat themselves, as when the same two
 * tasks keep switching, and comparing a payload costs far less than formatting it. */

#pragma once

#include "core/model/record.h"

#define THR_MEMO_SLOT_BITS 9
#define THR_MEMO_MAX_SIZE 112

typedef struct
{
  const ThrEventType *type;
  guint32 size;
  gboolean verdict;
  guint8 payload[THR_MEMO_MAX_SIZE];
} ThrMemoSlot;

/* Start from all zeros. */
typedef struct
{
  ThrMemoSlot slots[1u << THR_MEMO_SLOT_BITS];
} ThrPayloadMemo;

/* Returns TRUE if the verdict for @record is known. Otherwise the caller is to set it in
 * *@slot, unless that is NULL. */
static inline gboolean
thr_payload_memo_find (ThrPayloadMemo *self, const ThrRecord *record, ThrMemoSlot **slot)
{
  const GPtrArray *fields = record->type->fields;
  guint64 hash = record->type->id;

  /* Only in the kernel's layouts are the bytes sure to be all there is to an event. */
  *slot = NULL;
  if (record->size == 0 || record->size > THR_MEMO_MAX_SIZE || fields->len == 0
      || ((const ThrField *) g_ptr_array_index (fields, 0))->storage == THR_STORAGE_SOURCE)
    return FALSE;

  for (gsize i = 0; i + sizeof hash <= record->size; i += sizeof hash)
    hash = (hash << 7 | hash >> 57) + thr_load_u64 (record->data + i, FALSE);
  *slot = &self->slots[(hash * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)) >> (64 - THR_MEMO_SLOT_BITS)];

  if ((*slot)->type == record->type && (*slot)->size == record->size
      && memcmp ((*slot)->payload, record->data, record->size) == 0)
    return TRUE;

  (*slot)->type = record->type;
  (*slot)->size = record->size;
  memcpy ((*slot)->payload, record->data, record->size);
  return FALSE;
}
