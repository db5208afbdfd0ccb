/* The entry points for libFuzzer. --target=NAME chooses the parser. */

#include "tests/fuzz/targets.h"

#include <stdlib.h>

#define OPTION "--target="

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

static const ThrFuzzTarget *chosen;

/* Replaces GLib's. Starting threads takes longer than a small input does, and makes coverage vary. */
guint
g_get_num_processors (void)
{
  return 1;
}

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  for (char **argument = *argv; *argument != NULL; argument++)
    for (const ThrFuzzTarget *target = thr_fuzz_targets; target->name != NULL; target++)
      if (g_str_has_prefix (*argument, OPTION) && g_str_equal (*argument + strlen (OPTION), target->name))
        chosen = target;

  if (chosen == NULL)
    {
      g_printerr ("Give " OPTION "NAME, where NAME is a folder in tests/fuzz/corpus.\n");
      exit (2);
    }

  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  return 0;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autoptr (GBytes) input = g_bytes_new_static (data, size);

  chosen->run (input);
  return 0;
}
