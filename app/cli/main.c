/* thresher-cli: finds the command, and runs it. */

#include "app/cli/commands.h"
#include "app/installation.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>

static const struct
{
  const char *name;
  ThrExitStatus (*run) (ThrInvocation *invocation);
  const char *summary;
} commands[] = {
  { "info", thr_info_command, N_ ("Sum up a trace") },
  { "report", thr_report_command, N_ ("Print, search or count its events") },
  { "tasks", thr_tasks_command, N_ ("List its processes and threads") },
  { "counters", thr_counters_command, N_ ("List its counters, or plot a field") },
  { "slices", thr_slices_command,
    N_ ("List its marker slices, interrupts, system calls and function calls") },
  { "latency", thr_latency_command, N_ ("Rank wake-up latencies, and explain the worst") },
  { "stats", thr_stats_command, N_ ("Add up the time of tasks, CPUs, slices and counters") },
  { "compare", thr_compare_command, N_ ("Show what changed from one trace to another") },
  { "crop", thr_crop_command, N_ ("Save a part of a trace.dat as a smaller one") },
  { "record", thr_record_command, N_ ("Record a trace.dat") },
  { "list", thr_list_command, N_ ("List the events and tracers that can be recorded") },
  { "flame", thr_flame_command, N_ ("Write its stacks, folded or as a flame graph") },
};

static void
print_usage (FILE *stream)
{
  fprintf (stream, _ ("Usage: %s COMMAND [OPTION…] FILE…\n\nCommands:\n"), g_get_prgname ());
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (stream, "  %-10s %s\n", commands[i].name, _ (commands[i].summary));
  fprintf (stream,
           _ ("\nSeveral files are merged on one timeline, and - is standard input.\n"
              "“%s COMMAND --help” lists a command's options.\n"),
           g_get_prgname ());
}

static ThrExitStatus
run (char **arguments)
{
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (arguments[0], commands[i].name))
      {
        ThrInvocation invocation;

        thr_invocation_init (&invocation, _ (commands[i].summary), arguments);

        /* Even if our parent ignores it, `report | head` should end quietly. */
        signal (SIGPIPE, SIG_DFL);
        return thr_invocation_finish (&invocation, commands[i].run (&invocation));
      }

  return thr_cli_fail_usage (_ ("“%s” is not a command. See “%s --help”"), arguments[0], g_get_prgname ());
}

int
main (int argc, char **argv)
{
  thr_installation_set_up_locale ();
  g_set_prgname ("thresher-cli");

  if (argc < 2)
    {
      print_usage (stderr);
      return THR_EXIT_USAGE;
    }

  if (g_str_equal (argv[1], "--help") || g_str_equal (argv[1], "-h"))
    print_usage (stdout);
  else if (g_str_equal (argv[1], "--version"))
    printf ("%s %s\n", g_get_prgname (), PACKAGE_VERSION);
  else
    return run (argv + 1);
  return THR_EXIT_DONE;
}
