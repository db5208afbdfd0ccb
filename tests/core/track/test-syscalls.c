/* Which system calls get the names of the 64-bit table, and which keep their numbers. */

#include "core/track/slice-track.h"
#include "tests/core/track/test-tracks.h"

/* Lines of a test trace, less their times and CPUs. */
#define ENTER(pid, number, args) #pid " sys_enter id=" #number " args=(" args ")\n"
#define EXIT(pid, number, result) #pid " sys_exit id=" #number " ret=" #result "\n"
#define CALL(pid, number, args) ENTER (pid, number, args) EXIT (pid, number, 0)
#define EXECUTED(pid) #pid " sched_process_exec pid=" #pid "\n"
#define FORKED(pid, child) #pid " sched_process_fork child_pid=" #child "\n"

#define WIDE "1, 7ffc2218cef0"
#define NARROW "1, 804a000"
#define SMALL "1, ffffff9c"

typedef struct
{
  const char *name;
  const char *architecture;
  const char *lines;
  const char *names;
} Case;

/* clang-format off */
static const Case cases[] = {
  { "x86-64", "x86_64", CALL (7, 63, "") CALL (7, 435, "") CALL (7, 999, ""), "uname, clone3, syscall 999" },
  { "arm64", "aarch64", CALL (7, 63, SMALL) CALL (7, 435, ""), "read, clone3" },
  { "other-architecture", "mips", CALL (7, 63, WIDE) CALL (7, 435, ""), "syscall 63, syscall 435" },

  { "wide-argument", "x86_64", CALL (7, 1, WIDE) CALL (7, 4, NARROW) CALL (7, 400, ""), "write, stat, syscall 400" },
  { "narrow-arguments", "x86_64", CALL (7, 1, WIDE) CALL (8, 4, NARROW) CALL (8, 435, ""), "write, syscall 4, clone3" },
  { "wide-later", "x86_64", CALL (7, 4, NARROW) CALL (7, 1, WIDE), "stat, write" },
  { "narrow-later", "x86_64", CALL (7, 20, SMALL) CALL (7, 4, NARROW), "syscall 20, syscall 4" },
  { "named-later", "x86_64", CALL (7, 4, NARROW) ENTER (7, 63, "") "7 sys_enter_newuname\n", "stat, newuname" },
  { "widened-negative", "aarch64", CALL (7, 4, NARROW ", ffffffffffffff9c"), "syscall 4" },
  { "hole-in-table", "aarch64", CALL (7, 322, "") CALL (7, 4, "") CALL (8, 983045, "") CALL (8, 3, ""),
    "syscall 322, syscall 4, syscall 983045, syscall 3" },
  { "named-event", "x86_64", "7 sys_enter_read\n" CALL (7, 0, NARROW) CALL (7, 4, NARROW), "read, stat" },
  { "named-event-missing", "x86_64", "7 sys_enter_close\n" CALL (7, 3, "") CALL (8, 3, "") CALL (9, 4, ""),
    "close, syscall 3, stat" },

  { "exec-of-32", "x86_64", ENTER (7, 59, WIDE) EXIT (7, 11, 0) CALL (7, 20, ""), "execve, syscall 20" },
  { "exec-of-64", "x86_64", ENTER (7, 11, NARROW) EXIT (7, 59, 0) CALL (7, 4, NARROW), "syscall 11, stat" },
  { "exec-fails", "x86_64", ENTER (7, 59, WIDE) EXIT (7, 59, -2) CALL (7, 4, NARROW), "execve, stat" },
  { "exec-began-earlier", "x86_64", EXECUTED (7) EXIT (7, 11, 0) CALL (7, 20, ""), "syscall 20" },
  { "munmap-is-no-exec", "x86_64", CALL (7, 11, WIDE) CALL (7, 4, NARROW), "munmap, stat" },
  { "exec-on-arm64", "aarch64", CALL (7, 221, WIDE) CALL (7, 4, NARROW) CALL (7, 11, NARROW) CALL (7, 64, WIDE),
    "execve, syscall 4, syscall 11, write" },
  { "exec-without-exits", "x86_64", ENTER (7, 59, WIDE) ENTER (7, 4, NARROW), "execve, syscall 4" },
  { "exec-without-calls", "aarch64", CALL (7, 64, WIDE) EXECUTED (7) CALL (7, 4, NARROW), "write, syscall 4" },

  { "fork-of-32", "x86_64", EXECUTED (7) EXIT (7, 11, 0) FORKED (7, 8) CALL (8, 20, ""), "syscall 20" },
  { "fork-of-64", "x86_64", CALL (7, 57, WIDE) FORKED (7, 8) EXECUTED (7) EXIT (7, 11, 0) CALL (8, 4, NARROW),
    "fork, stat" },
  { "threads", "x86_64", "7 print buf=B|7|a\n8 print buf=B|7|a\n" CALL (8, 1, WIDE) CALL (7, 4, NARROW), "write, stat" },
};
/* clang-format on */

static char *
list_names (ThrTrace *trace)
{
  g_autoptr (ThrTracks) tracks = thr_tracks_new_for_set (trace, THR_TRACKS_SYSCALLS, NULL, NULL, NULL);
  g_autoptr (ThrSliceCursor) cursor = thr_slice_cursor_new ();
  GString *names = g_string_new (NULL);
  ThrSlicePlace place;

  for (guint i = 0; i < tracks->slices->len; i++)
    thr_slice_cursor_add_track (cursor, g_ptr_array_index (tracks->slices, i));

  while (thr_slice_cursor_next (cursor, &place))
    g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", place.slice.name);
  return g_string_free (names, FALSE);
}

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  g_auto (GStrv) events = g_strsplit (test->lines, "\n", -1);
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (ThrTrace) trace = NULL;
  g_autofree char *names = NULL;
  ThrSource *source;

  for (guint i = 0; events[i][0] != '\0'; i++)
    g_string_append_printf (lines, "%u 0 %s\n", i + 1, events[i]);

  trace = thr_test_trace_new (lines->str);
  source = g_ptr_array_index (trace->sources, 0);
  g_free (source->architecture);
  source->architecture = g_strdup (test->architecture);

  names = list_names (trace);
  g_assert_cmpstr (names, ==, test->names);
}

static void
test_recordings (void)
{
  g_autoptr (ThrTrace) x86 = thr_test_load ("syscalls/calls-32-bit.dat");
  g_autoptr (ThrTrace) arm = thr_test_load ("syscalls/arm32-programs-on-arm64.dat");
  g_autofree char *x86_names = list_names (x86);
  g_autofree char *arm_names = list_names (arm);

  g_assert_cmpstr (x86_names, ==,
                   "read, dup2, close, fcntl, close, rt_sigaction, execve, syscall 20, syscall 4, syscall 1");
  g_assert_cmpstr (arm_names, ==, "syscall 4");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/syscalls/recordings", test_recordings);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/syscalls/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  return g_test_run ();
}
