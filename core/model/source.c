/* What all sources have in common. */

#include "core/model/source.h"

#include "core/model/call-tree.h"

gpointer
thr_source_new (const ThrSourceClass *class, gsize size, const char *format)
{
  ThrSource *self = g_malloc0 (MAX (size, sizeof *self));

  self->class = class;
  self->format = format;
  g_strlcpy (self->state_letters, THR_STATE_LETTERS_SINCE_4_14, sizeof self->state_letters);
  return self;
}

void
thr_source_free (ThrSource *self)
{
  if (self->class->finalize != NULL)
    self->class->finalize (self);
  g_clear_pointer (&self->input, thr_input_unref);
  g_clear_pointer (&self->stacks, thr_call_tree_unref);
  g_free (self->kernel_release);
  g_free (self->architecture);
  g_free (self->clock);
  g_free (self);
}

const char *
thr_source_find_symbol (const ThrSource *self, guint64 address)
{
  return self->class->find_symbol != NULL ? self->class->find_symbol (self, address) : NULL;
}
