/* thresher-cli: finds the command, and runs it. */

#include "app/cli/commands.h"
#include "app/installation.h"
#include "core/base/memory.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>

static const struct
{
  const char *name;
  ThrExitStatus (*run) (ThrInvocation *invocation);
  const char *operands;
  const char *summary;
} commands[] = {
  { "info", thr_info_command, N_ ("FILE…"), N_ ("Sum up a trace") },
  { "report", thr_report_command, N_ ("FILE…"), N_ ("Print, search or count its events") },
  { "tasks", thr_tasks_command, N_ ("FILE…"), N_ ("List its processes and threads") },
  { "counters", thr_counters_command, N_ ("FILE…"), N_ ("List its counters, or plot a field") },
  { "slices", thr_slices_command, N_ ("FILE…"),
    N_ ("List the slices of its programs, interrupts, system calls and functions") },
  { "flows", thr_flows_command, N_ ("FILE…"), N_ ("List the arrows from one slice to another") },
  { "frames", thr_frames_command, N_ ("FILE…"), N_ ("List Android’s frames, and why they were janky") },
  { "findings", thr_findings_command, N_ ("FILE…"), N_ ("List the few things most worth a look") },
  { "explain", thr_explain_command, N_ ("FILE…"), N_ ("Say why a slice or a thread was slow") },
  { "latency", thr_latency_command, N_ ("FILE…"), N_ ("Rank wake-up latencies, and explain the worst") },
  { "pairs", thr_pairs_command, N_ ("FILE…"), N_ ("Measure the time from one event to another") },
  { "stats", thr_stats_command, N_ ("FILE…"), N_ ("Add up the time of tasks, CPUs, slices and counters") },
  { "compare", thr_compare_command, N_ ("BEFORE AFTER"), N_ ("Show what changed from one trace to another") },
  { "crop", thr_crop_command, N_ ("FILE"), N_ ("Save a part of it as a smaller trace") },
  { "record", thr_recorder_command, N_ ("[COMMAND [ARGUMENT…]]"), N_ ("Record a trace.dat") },
  { "list", thr_list_command, N_ ("[EVENTS…]"), N_ ("List the events and tracers that can be recorded") },
  { "flame", thr_flame_command, N_ ("FILE…"), N_ ("Write its stacks, folded or as a flame graph") },
};

/* GLib would turn the help's UTF-8 into question marks in the C locale. */
static void
print_as_it_is (const char *text)
{
  fputs (text, stdout);
}

static void
print_usage (FILE *stream)
{
  fprintf (stream, _ ("Usage: %s COMMAND [OPTION…] FILE…\n\nCommands:\n"), THR_CLI_NAME);
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (stream, "  %-10s %s\n", commands[i].name, _ (commands[i].summary));
  fprintf (stream,
           _ ("\nSeveral files are merged on one timeline, and - is standard input.\n"
              "“%s COMMAND --help” lists a command's options.\n"),
           THR_CLI_NAME);
}

static ThrExitStatus
run (char **arguments)
{
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (arguments[0], commands[i].name))
      {
        g_autofree char *name = g_strconcat (THR_CLI_NAME " ", commands[i].name, NULL);
        ThrInvocation invocation;

        /* GLib starts the usage line with this, and options come only after the command. */
        g_set_prgname (name);
        thr_invocation_init (&invocation, _ (commands[i].operands), _ (commands[i].summary), arguments);

        /* Even if our parent ignores it, `report | head` should end quietly. */
        signal (SIGPIPE, SIG_DFL);
        return thr_invocation_finish (&invocation, commands[i].run (&invocation));
      }

  return thr_cli_fail_usage (_ ("“%s” is not a command. See “%s --help”"), arguments[0], THR_CLI_NAME);
}

int
main (int argc, char **argv)
{
  thr_memory_set_up ();
  thr_installation_set_up_locale ();
  thr_installation_set_up_ctf ();
  g_set_print_handler (print_as_it_is);

  if (argc < 2)
    {
      print_usage (stderr);
      return THR_EXIT_USAGE;
    }

  if (g_str_equal (argv[1], "--help") || g_str_equal (argv[1], "-h"))
    print_usage (stdout);
  else if (g_str_equal (argv[1], "--version"))
    printf ("%s %s\n", THR_CLI_NAME, PACKAGE_VERSION);
  else
    return run (argv + 1);
  return THR_EXIT_DONE;
}
