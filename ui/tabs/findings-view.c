/* The Findings tab: the list of findings, for the range and the tasks of the scope. */

#include "ui/details/finding-list.h"
#include "ui/signals.h"
#include "ui/tabs/tab.h"

#include <glib/gi18n.h>

#define SCOPE_KEY "thr-scope"

static void
follow_scope (ThrFindingList *list)
{
  ThrScope *scope = g_object_get_data (G_OBJECT (list), SCOPE_KEY);
  ThrTime from, to;
  const char *advice = thr_scope_get_listed_range (scope, &from, &to);

  thr_finding_list_set_scope (list, from, to, thr_scope_get_filter (scope), advice);
}

static GtkWidget *
create (ThrDocument *document, ThrViewState *view_state, ThrScope *scope)
{
  ThrFindingList *list = thr_finding_list_new (document, view_state, FALSE);

  g_object_set_data_full (G_OBJECT (list), SCOPE_KEY, g_object_ref (scope), g_object_unref);
  gtk_widget_add_css_class (GTK_WIDGET (list), "tab");
  thr_follow (list, scope, "changed", follow_scope);
  thr_follow (list, document, "trace-changed", follow_scope);
  follow_scope (list);
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy", GTK_POLICY_NEVER, NULL);
}

const ThrTabClass thr_findings_tab = { "findings", N_ ("Findings"), create };
