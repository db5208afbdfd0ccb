/* Loads text from memory, and spells out a trace so that two can be compared. */

#pragma once

#include "core/session/loader.h"

ThrTrace *load_text (ThrText text, GError **error);

/* Aborts the test if it cannot be loaded. */
ThrTrace *load_string (const char *text);

/* Calls @func with the path of each input in data/text/cases, as a test below @prefix. */
void add_test_for_each_case (const char *prefix, GTestDataFunc func);

GBytes *read_file (const char *path);
ThrText get_text (GBytes *bytes);

typedef enum
{
  DESCRIBE_TASK_NAME = 1 << 0,
  DESCRIBE_FIELDS = 1 << 1,
  DESCRIBE_INFO = 1 << 2,
  DESCRIBE_DETAIL = 1 << 3, /* the buffer, the subject, and the state or context */
  DESCRIBE_ALL = (1 << 4) - 1,
} Description;

/* A line an entry: "TIME CPU PID EVENT", and then the @parts. */
char *describe_entries (ThrTrace *trace, Description parts);

/* A line for each slice, counter sample and run of a CPU. */
char *describe_tracks (ThrTrace *trace);

/* Fails the test at the first line that differs. */
void assert_same_lines (const char *got, const char *wanted);
