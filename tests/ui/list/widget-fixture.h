/* A window that shows one view of a trace. */

#pragma once

#include "tests/support/test-trace.h"
#include "tests/ui/widgets.h"
#include "ui/document.h"
#include "ui/view-state.h"

#include <adwaita.h>

typedef struct
{
  ThrTrace *trace;
  ThrDocument *document;
  ThrViewState *view_state;
  GtkWidget *window;
  GtkWidget *view;
} Fixture;

/* Takes @trace, and returns once the view has been drawn. */
Fixture *fixture_new (ThrTrace *trace, GtkWidget *(*new_view) (ThrDocument *, ThrViewState *) );
void fixture_free (Fixture *self);

void fixture_wait_for_frame (Fixture *self);

/* Makes hiding the task with @pid the only rule, or removes all for -1, and waits for that. */
void fixture_hide_pid (Fixture *self, gint32 pid);

/* The descendants of the window that are of @type and mapped, in order. */
GPtrArray *fixture_find_widgets (Fixture *self, GType type);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Fixture, fixture_free)
