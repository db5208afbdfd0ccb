/* The real application and window, inside a test program. */

#pragma once

#include "app/window/application.h"
#include "app/window/command-line.h"
#include "app/window/settings.h"
#include "tests/support/test-trace.h"
#include "tests/ui/widgets.h"

/* Call these two in place of g_test_init() and g_test_run(). The program gets a state folder
 * of its own. */
void thr_test_window_init (int *argc, char ***argv);
int thr_test_window_run (void);

/* A settled window that shows the file at @path, or the welcome page if that is NULL.
 * It is destroyed when the test function returns, and all kept work is forgotten. */
ThrWindow *thr_test_window_new (const char *path);

/* Likewise, as the program would start with the command @line, in which DATA stands for the folder
 * of the test traces. @options must be static, as the program's is. */
ThrWindow *thr_test_window_start (ThrCommandLine *options, const char *line);

/* Each of these returns once the window has settled. */
void thr_test_window_open (ThrWindow *window, const char *path);

/* Activates an action that takes a URI. */
void thr_test_window_give_file (ThrWindow *window, const char *action, const char *path);

/* Activates an enabled action of the window. @format and what follows are as for
 * g_variant_new(), or NULL. */
void thr_test_window_activate (ThrWindow *window, const char *action, const char *format, ...);

/* Waits until nothing is loading, being filtered or being built, and the result has been drawn. */
void thr_test_window_settle (ThrWindow *window);

ThrDocument *thr_test_window_get_document (ThrWindow *window);
ThrTabPane *thr_test_window_get_tabs (ThrWindow *window);
ThrViewState *thr_test_window_get_view_state (ThrWindow *window);

/* Whether a label on screen matches the glob @pattern. */
gboolean thr_test_window_shows (ThrWindow *window, const char *pattern);
