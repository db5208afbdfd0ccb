/* The part of recording that needs rights to tracefs. It runs in the helper, or in a thread
 * of a program that has those rights itself.
 *
 * It checks every request, opens no path that a request chose, runs no command, and hands
 * what it records back in its replies. */

#pragma once

#include <glib.h>

/* Answers the requests of channel.h until they end, and leaves tracefs as it was. Returns
 * FALSE if it gave up because they made no sense. */
gboolean thr_service_run (int input, int output);
