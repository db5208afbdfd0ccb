/* A user who does things at random. Every step is written to the test's log. */

#pragma once

#include "tests/window/harness.h"

/* How many files there are to open. Their names, and all that is saved, are relative to the
 * current folder, which is a scratch folder. */
#define THR_N_RANDOM_FILES 8

typedef struct
{
  GRand *random;
  ThrWindow *window; /* the main window that this step is for */
  GtkWidget *front;  /* that window, or the dialog or popover on top of it */
} ThrRandomUser;

#define thr_random_below(user, limit) ((guint) g_rand_int_range ((user)->random, 0, (gint32) (limit)))
#define thr_random_pick(user, array) ((array)[thr_random_below (user, G_N_ELEMENTS (array))])

/* Writes the files: test traces, some of them damaged. */
void thr_random_write_files (ThrRandomUser *user);

/* A name from the above, or one that an earlier step may have saved. */
const char *thr_random_pick_file (ThrRandomUser *user);
const char *thr_random_pick_output (ThrRandomUser *user);

/* Something that a user might type: valid somewhere, and wrong elsewhere. */
const char *thr_random_pick_text (ThrRandomUser *user);

/* The steps. None waits for what it has started. */
void thr_random_open (ThrRandomUser *user);
void thr_random_overwrite_file (ThrRandomUser *user);
void thr_random_activate (ThrRandomUser *user);
void thr_random_use_pointer (ThrRandomUser *user);
void thr_random_use_control (ThrRandomUser *user);
void thr_random_press_keys (ThrRandomUser *user);
