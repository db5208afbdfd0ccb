/* What the files of ThrFlamePanel share. */

#pragma once

#include "ui/flame/flame-panel.h"
#include "ui/flame/flame-view.h"
#include "ui/flame/function-table.h"

#include <adwaita.h>

struct _ThrFlamePanel
{
  GtkBox parent_instance;

  GtkWidget *toolbar, *status_bar, *spinner, *search, *scrollbar;
  GtkDropDown *source_chooser;
  GtkToggleButton *reverse, *icicle, *show_functions;
  GtkLabel *summary, *matched;
  GtkStack *pages;
  AdwStatusPage *notice;
  GtkPaned *split;
  ThrFlameView *view;
  ThrFunctionTable *functions;
  GMenuModel *frame_menu;

  ThrDocument *document;
  ThrViewState *view_state;
  GSimpleActionGroup *actions; /* those that need a result */
  GPtrArray *sources;          /* ThrFlameSource */
  ThrFlameResult *result;      /* NULL until the first is ready */
  GCancellable *building;      /* NULL unless a result is on its way */
  guint n_jobs;                /* the actions' */
  GArray *entries;             /* ThrEntryId, of the frame that was last shown in the list; or NULL */
};

/* In flame-actions.c. */
void thr_flame_panel_update_actions (ThrFlamePanel *self);
