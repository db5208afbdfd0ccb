#!/bin/sh
# What the tests in the guest are written with. Nothing here depends on how fast the guest is.

tracefs=/sys/kernel/tracing
n_failed=0

describe_tracefs() (
  cd $tracefs || exit
  ls instances
  grep -H '' current_tracer tracing_on trace_clock tracing_cpumask buffer_percent \
    saved_cmdlines_size set_event* set_ftrace* set_graph* options/* events/sched/*/filter
  # The kernel gives the top level its full size on first use, and for good.
  sed -E 's/^(. .expanded: 1408.|1408)$/1410/' buffer_size_kb
  grep -v '^#' trace
  ls /run
)

is_unchanged() { describe_tracefs | diff /tmp/found -; }

# usage: run_test FUNCTION
# The function ends at its first command that fails, and must leave tracefs as it was.
run_test() {
  rm -rf /work && mkdir -m 777 /work
  describe_tracefs >/tmp/found
  (set -ex; cd /work; "$1"; is_unchanged) >/tmp/log 2>&1
  # shellcheck disable=SC2181 # As a condition, the subshell would ignore "set -e".
  if [ $? = 0 ]; then
    echo "ok $1"
  else
    echo "not ok $1"
    tail -n 25 /tmp/log /work/errors | cut -c 1-300 | sed 's/^/# /'
    n_failed=$((n_failed + 1))
  fi
}

wait_until() {
  tries=0
  until "$@"; do
    [ $((tries += 1)) -lt 1500 ] || return 1
    sleep 0.2
  done
}

# usage: fails STATUS MESSAGE COMMAND...
fails() {
  expected=$1 message=$2 status=0
  shift 2
  "$@" 2>errors || status=$?
  [ $status = "$expected" ]
  grep -q -e "$message" errors
}

record() { thresher-cli record "$@" 2>errors; }

# Sets $recorder, and returns once tracing is on.
start_recording() {
  : >errors
  thresher-cli record "$@" 2>errors &
  # shellcheck disable=SC2034
  recorder=$!
  wait_until grep -q '^Recording' errors
}

mark() { echo "$1" >$tracefs/trace_marker; }

# usage: count FILE FILTER_OPTION...
count() { thresher-cli report --count "$@" 2>/dev/null; }
has() { [ "$(count "$@")" -gt 0 ]; }
lacks() { [ "$(count "$@")" = 0 ]; }
has_marker() { [ "$(count "$1" --show-event print --search "$2")" = 1 ]; }

# From a report to sorted lines of pid, CPU, time and event.
list_events() { sed -nE 's/^.*-([0-9]+) +\[([0-9]+)\] +([^ ]+ +)?([0-9]+\.[0-9]{9}): +([a-z_0-9]+):.*/\1 \2 \4 \5/p' | sort; }

agrees_with_trace_cmd() {
  thresher-cli report "$1" | list_events >ours
  trace-cmd report -N -R -t -i "$1" | list_events >theirs
  [ "$(wc -l <ours)" = "$(count "$1")" ]
  [ -s ours ]
  cmp ours theirs
}
