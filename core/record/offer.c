/* Asks the service for its lists. */

#include "core/record/offer.h"

#include "core/record/recipe.h"

#define MAX_NAMES (1u << 17)
#define MAX_NAME_LENGTH 512

/* Of @lines, the names that the recipe's @option would take. */
static GStrv
parse_names (ThrText lines, const char *option)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (guint i = 0; i < MAX_NAMES && lines.length > 0; i++)
    {
      ThrText line = thr_text_split (&lines, '\n');
      g_autofree char *name = g_strndup (line.data, MIN (line.length, MAX_NAME_LENGTH));
      g_autoptr (ThrRecipe) recipe = thr_recipe_new ();

      if (thr_recipe_set (recipe, option, name, NULL) && !g_str_equal (name, "nop"))
        g_strv_builder_add (builder, name);
    }
  return g_strv_builder_end (builder);
}

static gboolean
receive (ThrChannel *channel, ThrReplyKind kind, ThrReply *reply, GCancellable *cancellable, GError **error)
{
  return thr_channel_receive_reply (channel, reply, cancellable, error)
         && (reply->kind == kind || thr_channel_fail_as_garbled (error));
}

ThrOffer *
thr_offer_fetch (const char *helper, ThrRights rights, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrConnection) connection = thr_connection_open (helper, rights, cancellable, error);
  g_autoptr (ThrOffer) self = g_new0 (ThrOffer, 1);
  const struct
  {
    ThrReplyKind kind;
    const char *option;
    GStrv *names;
  } lists[] = {
    { THR_REPLY_EVENTS, "event", &self->events },
    { THR_REPLY_TRACERS, "tracer", &self->tracers },
    { THR_REPLY_CLOCKS, "clock", &self->clocks },
  };
  ThrReply reply;

  if (connection == NULL || !thr_channel_send_requests (&connection->channel, "list\n", error))
    return NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    {
      if (!receive (&connection->channel, lists[i].kind, &reply, cancellable, error))
        return NULL;
      *lists[i].names = parse_names (reply.bytes, lists[i].option);
    }
  return receive (&connection->channel, THR_REPLY_DONE, &reply, cancellable, error) ? g_steal_pointer (&self)
                                                                                    : NULL;
}

void
thr_offer_free (ThrOffer *self)
{
  g_strfreev (self->events);
  g_strfreev (self->tracers);
  g_strfreev (self->clocks);
  g_free (self);
}
