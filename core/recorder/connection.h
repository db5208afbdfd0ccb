/* The user's end of a channel to the service, wherever that runs. */

#pragma once

#include "core/base/job.h"
#include "core/recorder/channel.h"

typedef enum
{
  THR_RIGHTS_OWN,   /* without the right to tracefs, fail */
  THR_RIGHTS_ASKED, /* without it, start the helper through pkexec */
} ThrRights;

typedef struct
{
  ThrChannel channel;
  GSubprocess *helper; /* either this, */
  ThrJob *service;     /* or this */
} ThrConnection;

/* Blocks until the service has answered. @helper is a command line that runs the helper, and
 * then this machine's tracefs is never looked at. If it is NULL, the service runs in a thread,
 * or as @rights allow. A password prompt that is dismissed gives G_IO_ERROR_CANCELLED. */
ThrConnection *
thr_connection_open (const char *helper, ThrRights rights, GCancellable *cancellable, GError **error);

/* The service then stops and cleans up. This waits for that only if it runs in a thread. */
void thr_connection_free (ThrConnection *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrConnection, thr_connection_free)

/* What a kernel can record. */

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
