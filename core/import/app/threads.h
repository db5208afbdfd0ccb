/* The threads that a program's own trace speaks of. There a thread is a pid and a tid together, and both are
 * only labels: either may be 0, and a tid may be in several processes at once. */

#pragma once

#include "core/import/builder.h"
#include "core/model/app-event.h"

#define THR_APP_MAX_THREADS 1000000

/* From here on, numbers are made up for tasks that a file calls by a word. */
#define THR_APP_FIRST_MADE_UP 0x7f000000

/* A time on one of an importer's clocks. */
typedef struct
{
  gconstpointer clock; /* NULL for the timeline */
  ThrTime reading;
} ThrAppTime;

/* Returns where @time is on the timeline, and sets @reach to how much later its clock keeps that offset. */
typedef ThrTime (*ThrAppClockFunc) (ThrAppTime time, guint64 *reach);

/* A process is its main thread, which has its pid as a tid. */
typedef struct
{
  gint32 pid, tid;
  guint32 main_thread;

  /* For the importer to set. The strings are the store's, and only a main thread has the last three. */
  guint32 name, process_name, command_line, label;
  gboolean is_sandboxed; /* its tid is not the kernel's */
  gint32 host_pid;       /* the kernel's number for its process, or 0 if the file does not say */
  guint64 uuid;          /* of its track, or 0 */
  guint64 process_uuid;

  gboolean has_events;
  ThrAppTime first_event;
  gint32 key; /* what the builder knows it by, once it has been reported */
} ThrAppThread;

typedef struct _ThrAppThreads ThrAppThreads;

ThrAppThreads *thr_app_threads_new (ThrBuilder *builder);
void thr_app_threads_free (ThrAppThreads *self);

/* The thread that has these numbers now, which may be new. They are not negative. THR_APP_NONE past the
 * limit, which thr_app_threads_report() then fails for. */
guint32 thr_app_threads_find (ThrAppThreads *self, gint32 pid, gint32 tid);

/* The numbers of @thread pass to a new one, which it returns. With @is_process, so does its pid. */
guint32 thr_app_threads_renew (ThrAppThreads *self, guint32 thread, gboolean is_process);

/* It lasts until a thread is added. For THR_APP_NONE it is one that nothing reads. */
ThrAppThread *thr_app_threads_get (ThrAppThreads *self, guint32 thread);

/* A thread in a container has @inner_tid there, and the other numbers in the kernel. */
void
thr_app_threads_add_translation (ThrAppThreads *self, gint32 host_pid, gint32 inner_tid, gint32 host_tid);

/* Gives each its `key`, and the builder their names and processes. With @has_kernel, they join the kernel's
 * tasks of the same numbers. */
gboolean thr_app_threads_report (ThrAppThreads *self,
                                 const ThrAppStore *store,
                                 ThrAppClockFunc convert,
                                 gboolean has_kernel,
                                 GError **error);
