/* A graph in a window of its own, for tests to drive. */

#pragma once

#include "ui/graph/graph.h"

#define BAR_Y 14                         /* in the bars of a CPU's or a thread's lane */
#define RUN_Y (THR_GROUP_HEIGHT + BAR_Y) /* in those of the first CPU */

typedef struct
{
  ThrTrace *trace;
  ThrDocument *document;
  ThrViewState *state;
  GSimpleActionGroup *actions;
  GtkWidget *window, *lanes;
  ThrGraph *graph;
  ThrLaneCatalog *catalog;
  ThrLaneModel *model;
} Scene;

void scene_free (Scene *self);

/* Thread 7 wakes thread 8 at 3000, which waits for CPU 1 until 5000. */
extern const char scene_story[];

/* Takes @trace. @work, which is restored, may be NULL. */
Scene *scene_new (ThrTrace *trace, const ThrWorkspace *work);

void scene_activate (Scene *self, const char *action, GVariant *parameter);
double scene_get_x (Scene *self, ThrTime time);
ThrTaskId scene_find_task (Scene *self, gint32 pid);
const ThrLaneRow *scene_get_thread_row (Scene *self, gint32 pid);

/* As a tab asks for the lane of the thread @pid, and for its bar unless that has no length. */
void scene_show_thread (Scene *self, gint32 pid, ThrTime start, ThrTime end);

/* What @graph saves. It lasts until the test function returns. */
ThrWorkspace *save_graph (ThrGraph *graph);

gpointer find_controller (GtkWidget *widget, GType type);

/* A click, if it goes nowhere. */
void emit_drag (GtkWidget *widget, double x, double y, double dx, double dy);

void scene_assert_range (Scene *self, ThrTime expected_from, ThrTime expected_to);
ThrTime scene_get_selected_time (Scene *self);
ThrColour scene_get_pixel (Scene *self, ThrTime time, int y);

/* In place of gtk_test_init(). */
void scene_init_tests (int *argc, char ***argv);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Scene, scene_free)
