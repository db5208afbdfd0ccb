/* What a kernel can record. */

#pragma once

#include "core/record/connection.h"

/* The names are printable. */
typedef struct
{
  GStrv events;  /* "system:event", sorted */
  GStrv tracers; /* only those that a recipe takes */
  GStrv clocks;
} ThrOffer;

/* Blocks. @helper and @rights are as for thr_connection_open(). */
ThrOffer *thr_offer_fetch (const char *helper, ThrRights rights, GCancellable *cancellable, GError **error);
void thr_offer_free (ThrOffer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrOffer, thr_offer_free)
