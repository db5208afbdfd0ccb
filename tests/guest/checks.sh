#!/bin/sh
# What the tests in the guest are written with. Nothing here depends on how fast the guest is.

tracefs=/sys/kernel/tracing
n_failed=0

# Whether instances get copies of markers, which then stay in the top level too.
copies_markers() { [ -e $tracefs/options/copy_trace_marker ]; }

describe_tracefs() (
  set +ex
  cd $tracefs || exit
  ls instances
  grep -H '' current_tracer tracing_on trace_clock tracing_cpumask buffer_percent max_graph_depth tracing_thresh \
    saved_cmdlines_size set_event* set_ftrace* options/* events/sched/*/filter
  sort set_graph_function set_graph_notrace
  # The kernel gives the top level its full size on first use, and for good.
  sed -E 's/^([0-9]+ .expanded: 1408.|1408)$/1410/' buffer_size_kb
  grep 'Snapshot is' snapshot
  # Without the names of tasks, which the kernel may learn or forget at any time.
  sed '/^#/d; s/^[^[]*//' snapshot
  sed '/^#/d; s/^[^[]*//' trace | if copies_markers; then grep -v -e tracing_mark_write -e 'LOST.*EVENTS'; else cat; fi
  ls /run
)

is_unchanged() { describe_tracefs | diff /tmp/found -; }

# usage: leaves_tracefs COMMAND...
# Succeeds if the command does, and tracefs is afterwards as it was just before.
leaves_tracefs() {
  describe_tracefs >/tmp/before
  "$@"
  describe_tracefs | diff /tmp/before -
}

# usage: put FILE VALUE
put() { echo "$2" >"$tracefs/$1"; }

# usage: run_test FUNCTION
# The function ends at its first command that fails, and must leave tracefs as it was.
run_test() {
  rm -rf /work && mkdir -m 777 /work
  : >$tracefs/trace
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

stop_recording() {
  kill "$recorder"
  wait "$recorder"
}

mark() { put trace_marker "$1"; }

# usage: count FILE FILTER_OPTION...
count() { thresher-cli report --count "$@" 2>/dev/null; }
has() { [ "$(count "$@")" -gt 0 ]; }
lacks() { [ "$(count "$@")" = 0 ]; }
has_marker() { [ "$(count "$1" --show-event print --search "$2")" = 1 ]; }

# usage: is_narrowed FILE WORDS
is_narrowed() { [ "$(trace-cmd report --stat -i "$1" | sed -n 's/^# narrowed: //p')" = "$2" ]; }

# From a report to sorted lines of pid, CPU, time and event.
list_events() { sed -nE 's/^.*-([0-9]+) +\[([0-9]+)\] +([^ ]+ +)?([0-9]+\.[0-9]{9}): +([a-z_0-9]+):.*/\1 \2 \4 \5/p' | sort; }

agrees_with_trace_cmd() {
  thresher-cli report "$1" | list_events >ours
  trace-cmd report -N -R -t -i "$1" 2>complaints | list_events >theirs
  [ ! -s complaints ]
  [ "$(wc -l <ours)" = "$(count "$1")" ]
  [ -s ours ]
  cmp ours theirs
}
