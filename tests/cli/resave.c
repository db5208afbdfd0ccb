/* Reads a workspace and prints it as the window would save it, wholly in the locale of the environment. */

#include "core/session/workspace-file.h"
#include "core/session/workspace-json.h"

#include <locale.h>
#include <stdio.h>

int
main (int argc, char **argv)
{
  g_autoptr (ThrWorkspace) workspace = NULL;
  g_autofree char *text = NULL;

  if (argc != 2 || setlocale (LC_ALL, "") == NULL || (workspace = thr_workspace_read (argv[1], NULL)) == NULL)
    return 1;

  text = thr_workspace_write_json (workspace, argv[1]);
  return fputs (text, stdout) < 0;
}
