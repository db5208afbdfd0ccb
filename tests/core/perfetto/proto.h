/* Writes Perfetto files from a notation for protobuf, and loads them.
 *
 *   8:100  2:-1       varints
 *   2:'text'          bytes
 *   1{ ... }          a message
 *   1[5 6 7]          packed varints
 *   50zlib{ ... }     a message, compressed; likewise gzip and zstd
 *   <0a ff>           raw bytes
 *
 * A file is a run of 1{ packet }. */

#pragma once

#include "core/session/loader.h"

/* With @padded, lengths take four bytes, as older recorders write them. */
GBytes *proto_encode (const char *text, gboolean padded);

ThrTrace *proto_load_bytes (GBytes *bytes, GError **error);

/* Aborts the test unless it loads, and gives the same entries padded or not. */
ThrTrace *proto_load (const char *text);

/* A line "TIME CPU PID EVENT: INFO" for each entry. */
char *proto_list_entries (ThrTrace *trace);

void proto_assert_entries (ThrTrace *trace, const char *expected);

/* That exactly one of @messages, a trace's warnings or notices, contains @part. */
void proto_assert_message (GPtrArray *messages, const char *part);
