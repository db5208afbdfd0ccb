/* What an importer fills in for one file. Any thread may call these.
 *
 * An importer reports events and bare facts. Time order, task identities, names
 * and marker types are worked out from them, in the same way for every format. */

#pragma once

#include "core/import/stream-writer.h"
#include "core/model/trace.h"

typedef struct _ThrBuilder ThrBuilder;

/* Takes @source. This comes before any call below but for warnings and progress. */
void thr_builder_set_source (ThrBuilder *self, ThrSource *source);
ThrSource *thr_builder_get_source (const ThrBuilder *self);

const ThrSymbolPlaces *thr_builder_get_symbol_places (const ThrBuilder *self);

/* A builder for one more source in the same file, such as a guest machine with CPUs
 * and pids of its own. The loader owns it. */
ThrBuilder *thr_builder_add_sibling (ThrBuilder *self);

/* Takes @type and gives it an id. Fields may still be added to it afterwards, but
 * not while another thread adds or reads records of it. Past THR_MAX_TYPES it frees
 * @type and fails. */
gboolean thr_builder_add_type (ThrBuilder *self, ThrEventType *type, GError **error);

/* For a file that has the events of all its streams in one sequence. It adds the next few thousand, and any
 * streams, types and siblings that they need. */
typedef ThrProducerStatus (*ThrFileProducerFunc) (gpointer data, GError **error);

/* Has @func called bit by bit while streams are merged, so that events are not held twice. That is quickest
 * if they come roughly in time order, but they need not. Free @data with thr_builder_call_at_end(). */
void thr_builder_set_producer (ThrBuilder *self, ThrFileProducerFunc func, gpointer data);

/* Adds a stream for events of CPU number @cpu. @buffer is an instance's name, or
 * NULL for the top level. There may be several streams for one CPU and buffer: at
 * equal times, the one added first comes first. The builder owns the result. */
ThrStreamWriter *thr_builder_add_stream (ThrBuilder *self, const char *buffer, guint64 cpu, GError **error);

/* Likewise, for events that have no CPU, such as those that a program records of itself. */
ThrStreamWriter *thr_builder_add_stream_without_cpu (ThrBuilder *self, const char *buffer, GError **error);

/* Facts about tasks that come with no event. Each holds from @time on; use
 * THR_TIME_AT_END for what was true when the recording ended. Pass an empty text
 * or THR_PID_UNKNOWN for what is not known. */
#define THR_TIME_AT_END THR_TIME_MAX
void thr_builder_add_thread (ThrBuilder *self, ThrTime time, gint32 pid, gint32 tgid, ThrText name);
void thr_builder_add_process (ThrBuilder *self,
                              ThrTime time,
                              gint32 pid,
                              gint32 parent_pid,
                              ThrText name,
                              ThrText command_line);

/* A name to use only if nothing else names the last task with @pid, such as a
 * saved command line. It does not create a task. */
void thr_builder_add_fallback_name (ThrBuilder *self, gint32 pid, ThrText name);

/* What to show after the name of the last process with @pid. */
void thr_builder_add_process_label (ThrBuilder *self, gint32 pid, ThrText label);

/* A pid to use here for a task that cannot go by its own, as that is 0 or not unique. The task is shown
 * with @pid all the same. Real pids are below THR_FIRST_STAND_IN. */
#define THR_FIRST_STAND_IN 0x7f800000
gint32 thr_builder_add_stand_in (ThrBuilder *self, gint32 pid);

/* Something that an event began lasts until @time, so the trace does. */
void thr_builder_extend (ThrBuilder *self, ThrTime time);

/* For a source that `lacks_kernel`: has @func called once all files have been through their importers. */
typedef gboolean (*ThrLateFunc) (gpointer data, GCancellable *cancellable, GError **error);
void thr_builder_call_before_merge (ThrBuilder *self, ThrLateFunc func, gpointer data);

/* For such a function, before it adds any stream or fact. If just one other file is a kernel's trace, this
 * one's pids become that kernel's, and it returns its source. */
const ThrSource *thr_builder_join_kernel (ThrBuilder *self);

/* Adds a sample, in any order, to the counter with this owner, kind and name, as ThrSeries has them. */
void thr_builder_add_sample (ThrBuilder *self,
                             ThrOwnerKind owner_kind,
                             gint32 owner,
                             ThrCounterKind kind,
                             ThrText name,
                             ThrSample sample);

/* Something is missing or doubtful. The builder itself warns about gaps. */
void thr_builder_warn (ThrBuilder *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The file is sound, but holds something that Thresher does not show. */
void thr_builder_notice (ThrBuilder *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Call it before keeping about @size more bytes, where a file decides how often that happens.
 * If memory is running out it returns FALSE and cancels the importer's cancellable, and the load
 * then fails with THR_ERROR_NO_MEMORY. The other functions here claim their own. */
gboolean thr_builder_claim_memory (ThrBuilder *self, guint64 size);

/* Reports that @n_bytes more of the input have been read. */
void thr_builder_advance (ThrBuilder *self, guint64 n_bytes);

/* For a first picture, only the start of a trace is wanted, and the merge stops there by itself. */

/* An importer that reads its file before that asks this as it goes, and stops if it is TRUE. */
gboolean thr_builder_has_read_enough (ThrBuilder *self, guint64 n_bytes);

/* How much of the file that will be, at most. */
guint64 thr_builder_count_wanted_bytes (const ThrBuilder *self);

/* One that cannot stop early fails with this. */
gboolean thr_builder_require_whole (const ThrBuilder *self, GError **error);

/* Calls @func once all streams have ended, or loading has failed, to warn about
 * and free whatever their producers shared. */
void thr_builder_call_at_end (ThrBuilder *self, GDestroyNotify func, gpointer data);
