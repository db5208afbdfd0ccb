/* Thresher's own saved work. The files saved/version-1.* are the promise: never edit them. */

#include "core/analysis/latency/waits.h"
#include "core/export/crop.h"
#include "core/session/json-reader.h"
#include "core/session/saved-rules.h"
#include "core/session/trace-files.h"
#include "core/session/workspace-file.h"
#include "core/session/workspace-json.h"
#include "core/track/scheduler.h"
#include "tests/core/workspace/scratch.h"

#include <glib/gstdio.h>

#define RULES "{'format':'thresher-rules','version':1,"
#define WORKSPACE "{'format':'thresher-workspace','version':1,'files':[{'path':'a.dat'}],"

static char *
read_text (const char *path)
{
  char *text;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

static void
assert_same_json (const char *text, const char *path)
{
  g_autofree char *expected = read_text (path);
  g_autoptr (JsonNode) a = thr_json_parse (thr_text_from_string (text), NULL);
  g_autoptr (JsonNode) b = thr_json_parse (thr_text_from_string (expected), NULL);
  g_autofree char *plain_a = json_to_string (a, FALSE);
  g_autofree char *plain_b = json_to_string (b, FALSE);

  g_assert_cmpstr (plain_a, ==, plain_b);
}

static void
test_version_1 (void)
{
  const char *path = thr_test_get_data_path ("saved/version-1.workspace.json");
  g_autoptr (ThrWorkspace) workspace = scratch_open (path, NULL);
  const char *warnings;
  g_autoptr (ThrVisibility) visibility = load_workspace (workspace, NULL, &warnings);
  g_autofree char *whole = thr_workspace_write_json (workspace, path);
  g_autofree char *rules = thr_workspace_write_json (workspace, NULL);

  g_assert_cmpstr (warnings, ==, "");
  g_assert_cmpuint (visibility->filter->n_rules, ==, 7);
  g_assert_cmpint (g_array_index (workspace->files, ThrSavedFile, 1).time_offset, ==, 4000000000000000001);
  g_assert_cmpuint (thr_saved_entry_find (workspace->selected, visibility->trace), ==, 23200);
  assert_same_json (whole, path);
  assert_same_json (rules, thr_test_get_data_path ("saved/version-1.rules.json"));
}

static void
test_rules_on_another_trace (void)
{
  g_autoptr (ThrWorkspace) rules = thr_workspace_read_rules (
      scratch_write ("r", RULES "'later':{'x':[1.5]},'rules':[{'kind':'task','action':'show','names':["
                                "{'source':3,'pid':7,'name':'app'},{'pid':9,'name':'gone'},{'name':'db'}]},"
                                "{'kind':'future'},{'kind':'expression','expression':'e: nosuch > 1'}]}"),
      NULL);
  g_autoptr (ThrTrace) trace =
      thr_test_trace_new ("1 0 7 sched/sched_switch prev_comm=other prev_state=S next_comm=app next_pid=8\n"
                          "2 0 8 e n=1\n"
                          "3 0 8 sched/sched_switch prev_comm=app prev_state=S next_comm=db next_pid=5\n"
                          "4 0 5 e n=1\n");
  const char *warnings;
  g_autoptr (ThrVisibility) visibility = load_workspace (rules, trace, &warnings);

  assert_matches (warnings, "*kind “future”*1 name*: gone 9\n*hides nothing*nosuch*");
  g_assert_cmpuint (visibility->listed->n_set, ==, 3);
  g_assert_false (thr_bitmap_get (visibility->listed, 0));
}

static void
test_moved_changed_and_missing (void)
{
  g_autoptr (ThrWorkspace) saved = thr_workspace_new ();
  g_autoptr (ThrWorkspace) opened = NULL;
  g_autoptr (ThrTrace) trace = thr_test_load ("small.dat");
  g_autofree char *fingerprint = thr_input_make_fingerprint (((ThrSource *) trace->sources->pdata[0])->input);
  g_autoptr (GError) error = NULL;
  const char *warnings;

  thr_workspace_append_file (saved, scratch_copy ("old/traces/\xff %.dat", "small.dat"));
  g_array_index (saved->files, ThrSavedFile, 0).fingerprint = fingerprint;
  g_assert_false (thr_workspace_save (saved, scratch_path ("old/traces/\xff %.dat"), NULL, NULL));
  g_assert_true (thr_workspace_save (saved, scratch_path ("old/work/w"), NULL, NULL));
  g_assert_cmpint (g_rename (scratch_path ("old"), scratch_path ("new")), ==, 0);

  opened = scratch_open (scratch_path ("new/work/w"), NULL);
  thr_visibility_unref (load_workspace (opened, NULL, &warnings));
  g_assert_cmpstr (warnings, ==, "");

  scratch_copy ("new/traces/\xff %.dat", "instances-no-symbols.dat");
  thr_visibility_unref (load_workspace (opened, NULL, &warnings));
  assert_matches (warnings, "*has changed*");

  g_assert_cmpint (g_unlink (scratch_path ("new/traces/\xff %.dat")), ==, 0);
  g_assert_null (scratch_open (scratch_path ("new/work/w"), &error));
  assert_matches (error->message, "*/work/w: Its trace *.dat is missing*");
}

static void
test_trace_beside (void)
{
  g_autoptr (ThrWorkspace) workspace = NULL;
  const char *warnings;

  scratch_copy ("a.dat", "small.dat");
  workspace = scratch_open (
      scratch_write ("w", "{'format':'thresher-workspace','version':1,'files':[{'path':'../gone/a.dat'}]}"),
      NULL);
  thr_visibility_unref (load_workspace (workspace, NULL, &warnings));
  assert_matches (warnings, "*/gone/a.dat is missing, so */a.dat was used*");
}

/* Someone who is sent a part and its workspace finds the wait that was being explained. */
static void
test_part (void)
{
  g_autoptr (ThrWorkspace) workspace =
      thr_workspace_read (thr_test_get_data_path ("saved/version-1.workspace.json"), NULL);
  g_autoptr (ThrTrace) trace = thr_test_load ("small.dat");
  const char *part_path = scratch_write ("mine/part.dat", "");
  ThrCrop crop = { workspace->markers[0], workspace->markers[1] };
  g_autofree char *first = NULL;
  g_autofree char *second = NULL;
  g_autoptr (ThrWorkspace) received = NULL;
  g_autoptr (ThrVisibility) visibility = NULL;
  g_autoptr (ThrThreadStates) states = NULL;
  const char *warnings;
  ThrWait wait;

  thr_workspace_remove_file (workspace, 1);
  thr_crop_add_margins (&crop);
  g_assert_true (thr_crop_save (&crop, trace, part_path, NULL, NULL, NULL));
  first = thr_workspace_save_for_part (workspace, part_path, NULL);
  second = thr_workspace_save_for_part (workspace, part_path, NULL);
  g_assert_cmpstr (first, ==, scratch_path ("mine/part.workspace.json"));
  g_assert_cmpstr (second, ==, scratch_path ("mine/part-2.workspace.json"));

  g_assert_cmpint (g_rename (scratch_path ("mine"), scratch_path ("theirs")), ==, 0);
  received = scratch_open (scratch_path ("theirs/part.workspace.json"), NULL);
  visibility = load_workspace (received, NULL, &warnings);
  states = thr_scheduler_replay (visibility->trace, NULL, NULL);
  g_assert_cmpstr (warnings, ==, "");
  g_assert_true (
      thr_wait_from_switch (states, thr_saved_entry_find (received->explained, states->trace), &wait));
  g_assert_cmpint (wait.duration, ==, 25963983);
  g_assert_false (thr_wait_from_switch (states, THR_ENTRY_NONE, &wait));
}

static void
test_remove_file (void)
{
  g_autoptr (ThrWorkspace) workspace =
      thr_workspace_read (thr_test_get_data_path ("saved/version-1.workspace.json"), NULL);

  thr_workspace_remove_file (workspace, 0);
  g_assert_cmpuint (workspace->rules->len, ==, 2);
  g_assert_cmpuint (workspace->plots->len + workspace->pairs->len, ==, 0);
  g_assert_cmpuint (workspace->lanes->len, ==, 2);
  g_assert_cmpstr (g_array_index (workspace->lanes, ThrSavedLane, 1).key, ==, "0/cpu/0");
  g_assert_cmpstr (workspace->top_lane, ==, "0/cpu/0");
  g_assert_null (workspace->selected_bar.lane);
}

static void
test_faults (void)
{
  static const char *const cases[][2] = {
    { "", "*Line 1: It does not start*" },
    { RULES "\n'rules':[", "*Line 2: *cut short" },
    { RULES "\n\n'rules' []}", "*Line 3: *not valid JSON" },
    { RULES "'x':1}{}", "*more text*" },
    { RULES "'x':'\\ud800'}", "*escape" },
    { RULES "'x':'\xff'}", "*not UTF-8" },
    { RULES "'x':18446744073709551617}", "*too large" },
    { RULES "'x':[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "*more than 32 deep" },
    { "{'format':'thresher-rules','version':2,'rules':7}", "*newer*version 2*" },
    { "{'format':'thresher-rules'}", "*“version”: A value is missing" },
    { RULES "'rules':[{'kind':'cpu','action':'hide','names':[{'cpu':-1}]}]}",
      "*“rules[0].names[0].cpu”: It must be from 0*" },
    { RULES "'rules':[{'kind':'cpu','action':'involving','names':[]}]}", "*“rules[0].action”: It must*" },
    { RULES "'rules':[{'kind':'time','from':'2','to':'1'}]}", "*ends before*" },
    { WORKSPACE "'markers':{'a':11.5}}", "*“markers.a”: It must be seconds*" },
    { WORKSPACE "'bookmarks':[{'time':'-1'}]}", "*out of range" },
    { WORKSPACE "'view':[]}", "*“view”: It must be an object" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (thr_workspace_read (scratch_write ("bad", cases[i][0]), &error));
      assert_matches (error->message, cases[i][1]);
    }
}

static void
test_encodings (void)
{
  static const char text[] = "\xef\xbb\xbf\r\n{\"rules\": [{\"kind\": \"time\", \"to\": \"1\"}],\r\n"
                             "\"x\": \"\\ud83d\\ude00\", \"version\": 1, \"format\": \"thresher-rules\"}\r\n";
  static const char *const encodings[] = { "UTF-8", "UTF-16LE", "UTF-16BE" };

  for (guint i = 0; i < G_N_ELEMENTS (encodings); i++)
    {
      gsize length;
      g_autofree char *bytes = g_convert (text, -1, encodings[i], "UTF-8", NULL, &length, NULL);
      g_autoptr (ThrWorkspace) rules = NULL;

      g_assert_true (g_file_set_contents (scratch_path ("r"), bytes, (gssize) length, NULL));
      g_assert_true (thr_workspace_detect (scratch_path ("r")));
      rules = thr_workspace_read (scratch_path ("r"), NULL);
      g_assert_cmpint (g_array_index (rules->rules, ThrSavedRule, 0).to, ==, THR_NS_PER_SECOND);
    }
  g_assert_false (thr_workspace_detect (thr_test_get_data_path ("small.dat")));
  g_assert_false (thr_workspace_detect (scratch_write ("chrome", "{'traceEvents':[]}")));
}

/* Whatever is damaged, the result is a message, or a workspace that can be used. */
static void
test_damage (gconstpointer name)
{
  static const char bytes[] = "{}[]\":,-.019eE\\u tn\xff";
  g_autofree char *original = read_text (thr_test_get_data_path (name));
  g_autoptr (ThrTrace) trace = thr_test_trace_new ("1 0 7 e n=1\n");
  g_autoptr (GRand) rand = g_rand_new_with_seed (6);

  for (guint round = 0; round < 1500; round++)
    {
      g_autofree char *text = g_strdup (original);
      g_autoptr (ThrWorkspace) workspace = NULL;
      g_autoptr (GError) error = NULL;
      const char *warnings;

      text[g_rand_int (rand) % strlen (text)] = bytes[g_rand_int (rand) % sizeof bytes];
      workspace = thr_workspace_read (scratch_write ("damaged", text), &error);
      g_assert_true ((workspace == NULL) == (error != NULL));
      if (workspace != NULL)
        thr_visibility_unref (load_workspace (workspace, trace, &warnings));
      else
        g_assert_true (g_utf8_validate (error->message, -1, NULL));
    }
}

/* Release 0.1.0 showed this trace from 0.000005966 to 0.000006212. */
static void
test_uptime_ticks (void)
{
  g_autoptr (ThrTrace) trace = thr_test_load ("answers/clock-uptime.dat");
  g_autoptr (ThrWorkspace) workspace = thr_workspace_read (
      scratch_write ("old", "{'format': 'thresher-workspace', 'version': 1, 'files': [{'path': 'a.dat'}],"
                            " 'rules': [{'kind': 'time', 'from': '0.000006', 'to': '61.5'}],"
                            " 'markers': {'a': '0.000005966'}, 'bookmarks': [{'time': '0.000006100'}]}"),
      NULL);
  const char *warnings;
  g_autoptr (ThrVisibility) visibility = load_workspace (workspace, trace, &warnings);

  g_assert_cmpint (workspace->markers[0], ==, trace->start);
  g_assert_cmpint (workspace->markers[1], ==, THR_NOT_SET);
  g_assert_cmpint (g_array_index (workspace->bookmarks, ThrBookmark, 0).time, ==, 61000000000);
  g_assert_cmpint (visibility->filter->rules[0]->from, ==, 60000000000);
  g_assert_cmpint (visibility->filter->rules[0]->to, ==, 61500000000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/workspace/version-1", test_version_1);
  g_test_add_func ("/workspace/rules-on-another-trace", test_rules_on_another_trace);
  g_test_add_func ("/workspace/moved-changed-and-missing", test_moved_changed_and_missing);
  g_test_add_func ("/workspace/trace-beside", test_trace_beside);
  g_test_add_func ("/workspace/uptime-ticks", test_uptime_ticks);
  g_test_add_func ("/workspace/part", test_part);
  g_test_add_func ("/workspace/remove-file", test_remove_file);
  g_test_add_func ("/workspace/faults", test_faults);
  g_test_add_func ("/workspace/encodings", test_encodings);
  g_test_add_data_func ("/workspace/damage/own", "saved/version-1.workspace.json", test_damage);
  g_test_add_data_func ("/workspace/damage/kernelshark", "kernelshark-session.json", test_damage);
  return g_test_run ();
}
