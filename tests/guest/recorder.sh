#!/bin/sh
# usage: recorder.sh quick|full
# The recorder's tests. They change tracefs, so only tests/guest/run starts them, in a guest.
# shellcheck disable=SC2317,SC2154 # The tests are called by name, and checks.sh sets variables.

# shellcheck disable=SC1091
. /checks.sh || exit

tracefs=/sys/kernel/tracing
say_hello="echo hello >$tracefs/trace_marker"

# Reading every symbol takes an emulated CPU many seconds, so most tests get a few.
shrink_symbols() {
  grep -E -A 1 ' (tracing_mark_write|vfs_|ksys_)' /proc/kallsyms | grep -v '^--' >/tmp/kallsyms
  mount --bind /tmp/kallsyms /proc/kallsyms
}

as_user() { su user -c "PATH=$PATH; $1"; }

test_command_and_marker() {
  record -C mono sh -c "/bin/sleep 0.2; $say_hello"
  has_marker trace.dat hello
  has trace.dat --show-event task_newtask
  agrees_with_trace_cmd trace.dat
  trace-cmd report -N | grep -q 'tracing_mark_write: hello'
  thresher-cli info trace.dat 2>errors | grep -q mono
  [ ! -s errors ]

  thresher-cli crop -o part.dat --show-event print,sched_switch trace.dat
  has_marker part.dat hello
  agrees_with_trace_cmd part.dat
}

test_signals() {
  for signal in INT TERM; do
    echo older >trace.dat
    start_recording -e sched_switch
    mark "before-$signal"
    grep -q older trace.dat
    kill -$signal "$recorder"
    wait "$recorder"
    has_marker trace.dat "before-$signal"
    agrees_with_trace_cmd trace.dat
    is_unchanged
  done
}

test_unprivileged_client() {
  fails 1 'Use sudo, or add --helper' as_user 'thresher-cli record true'
  [ ! -e trace.dat ]

  # BusyBox's cat would lock the FIFO while it waits.
  mkfifo -m 666 requests replies
  thresher-record-helper <requests >replies &
  as_user "thresher-cli record -e sched -F -c --helper \"sh -c 'dd bs=64k <replies & dd bs=64k >requests'\" sh -c '/bin/sleep 0.1; id -u >uid'"
  wait $!
  [ "$(cat uid) $(stat -c %u trace.dat)" = '1000 1000' ]
  has trace.dat --show-event sched_process_exec --search sleep
}

# The host's folder, over 9p, can neither set room aside nor look at a file that has no name.
test_shared_folder() {
  record -o /out/shared.dat -e sched sh -c "head -c 300000 /dev/urandom | base64 -w 500 |
    while read -r line; do echo \$line; done >$tracefs/trace_marker"
  thresher-cli crop -o /out/shared.dat --show-event print /out/shared.dat
  [ "$(count /out/shared.dat)" = 800 ]
}

test_failing_command() {
  fails 1 'ended with status 3' thresher-cli record -e sched sh -c "$say_hello; exit 3"
  has_marker trace.dat hello
}

test_full_disk() {
  mkdir small
  mount -t tmpfs -o size=1500k small small
  # Random markers do not compress, so few are needed.
  fails 1 'No space left' thresher-cli record -o small/trace.dat -e sched_process_exec \
    sh -c "echo hello-first >$tracefs/trace_marker; base64 /dev/urandom | tr -d '\\n' |
      dd bs=900 iflag=fullblock of=$tracefs/trace_marker"
  has_marker small/trace.dat hello-first
  [ "$(count small/trace.dat)" -gt 500 ]
  agrees_with_trace_cmd small/trace.dat
  [ "$(ls -A small)" = trace.dat ]

  cp small/trace.dat older.dat
  cat /dev/zero >small/filler || true
  fails 1 'No space left' thresher-cli record -o small/trace.dat true
  cmp small/trace.dat older.dat
  umount small
}

test_killed_recorder() {
  for tracer in nop function_graph; do
    # shellcheck disable=SC2046
    start_recording -e sched_switch -C boot -p $tracer $([ $tracer = nop ] || echo -l vfs_read)
    kill -KILL "$recorder"
    wait "$recorder" || true
    grep -qF '[boot]' $tracefs/trace_clock
    [ "$(ls -A)" = errors ]
    record -o /dev/null -e sched_switch true
    is_unchanged
  done
}

test_two_at_once() {
  start_recording -e sched_switch -o first.dat
  thresher-cli record -e sched_waking -o second.dat sh -c "$say_hello; sleep 0.1" 2>second
  grep -q 'Markers are not recorded.*another recording' second
  kill "$recorder"
  wait "$recorder"
  has_marker first.dat hello
  lacks first.dat --show-event sched_waking
  has second.dat --show-event sched_waking
}

test_top_level_in_use() {
  echo 1 >$tracefs/events/sched/sched_process_exec/enable
  record -e sched_switch sh -c "$say_hello"
  grep -q 'Markers are not recorded.*events enabled' errors
  lacks trace.dat --show-event print
  if [ "$has_graph_in_instances" = no ]; then
    fails 1 'only at the top level.*in use' thresher-cli record -p function_graph true
  fi

  echo 0 >$tracefs/events/sched/sched_process_exec/enable
  record -e sched_switch true
  grep -q 'have not been cleared' errors
  grep -q hello $tracefs/trace
  : >$tracefs/trace

  exec 7<$tracefs/trace_pipe
  record -e sched_switch true 7<&-
  exec 7<&-
  grep -q 'is reading it' errors
}

test_old_markers_and_tracing_off() {
  mark stale
  echo 0 >$tracefs/tracing_on
  record -e sched_switch sh -c "$say_hello"
  has_marker trace.dat hello
  lacks trace.dat --search stale
  [ "$(cat $tracefs/tracing_on)" = 0 ]
  echo 1 >$tracefs/tracing_on
}

test_tracers() {
  record -p function -l 'vfs_r*' -T -F cat /etc/passwd
  has trace.dat --show-event function --search vfs_read
  has trace.dat --show-event kernel_stack
  lacks trace.dat --show-event function --search vfs_write
  is_unchanged

  record -p function_graph -l vfs_write -e sched_switch -f 'prev_pid == 0' -b 512 --cpus 0-1 sh -c "$say_hello; sleep 0.1"
  [ "$has_graph_in_instances" = yes ] || grep -q 'only at the top level' errors
  thresher-cli slices trace.dat | grep -q vfs_write
  has_marker trace.dat hello
  agrees_with_trace_cmd trace.dat
}

test_filters_cpus_and_pids() {
  record -e sched_process_exec -f 'filename ~ "*/env"' --cpus 1 \
    sh -c 'taskset 1 /bin/env true; taskset 2 /bin/env true; taskset 2 /bin/true'
  [ "$(count trace.dat) $(count trace.dat --show-cpu 1)" = '1 1' ]

  while :; do : </dev/null; done 2>/dev/null &
  record -e raw_syscalls:sys_enter -P $! --duration 1
  kill $!
  has trace.dat
  lacks trace.dat --hide-task $!
}

test_losses_and_flight_recorder() {
  burst='taskset 1 dd if=/dev/zero of=/dev/null bs=1 count=3000 2>/dev/null'

  record -e raw_syscalls -b 16 --no-markers sh -c "kill -STOP \$PPID; $burst; kill -CONT \$PPID"
  lost=$(sed -n 's/.*warning: \([0-9]*\) events were lost.*/\1/p' errors)
  [ "$lost" -gt 10000 ]
  thresher-cli info trace.dat 2>&1 | grep -qi lost

  record -e raw_syscalls -e sched_process_exec -b 64 --flight-recorder sh -c "taskset 1 /bin/env true; $burst; /bin/uname"
  grep -q ' 0 events lost' errors
  has trace.dat --search /bin/uname
  lacks trace.dat --search /bin/env
}

test_presets_and_list() {
  record --preset interrupts --preset power --preset syscalls --preset block -o - sh -c '/bin/sleep 0.1; echo noise' >piped.dat
  has piped.dat --show-event sys_enter
  has piped.dat --show-event task_newtask
  thresher-cli list >offer
  grep -qx '  sched:sched_switch' offer
  grep -qx '  function_graph' offer
  [ "$(thresher-cli list 'sched/sched_sw?tch')" = sched:sched_switch ]
}

test_mistakes() {
  echo older >trace.dat
  fails 2 'Did you mean sched:sched_switch' thresher-cli record -e sched_swich touch ran
  fails 2 'refused the filter.*Field not found' thresher-cli record -e sched_switch -f 'nothing == 1' touch ran
  fails 2 'No function' thresher-cli record -p function_graph -l no_such_function touch ran
  fails 2 'no clock' thresher-cli record -C sundial touch ran
  fails 2 'no CPU 99' thresher-cli record --cpus 99 touch ran
  fails 2 'no task' thresher-cli record -P 99999 touch ran
  fails 2 'half of the memory' thresher-cli record -b 100000000 touch ran
  [ ! -e ran ]
  grep -q older trace.dat
}

test_bad_requests() {
  for request in 'event ../../../etc/passwd' 'event sched/../../tracing_on' 'function vfs_read:traceoff' \
    'tracer mmiotrace' 'clock ../local' 'pid -1' 'buffer-size 99999999999999999999' 'cpus 3-1' 'filter x' \
    'output /work/written' 'o /work/written' 'helper touch /work/written' 'follow-command' 'stacks 1' 'nothing' ''; do
    printf 'hello\nset %s\nstart\n' "$request" | thresher-record-helper >replies
    sed -n 2p replies | grep -q '^error 1 '
  done
  [ ! -e written ]

  for garbage in 'echo run true' 'head -c 100000 /dev/zero' 'printf start\0x\n'; do
    $garbage >requests
    fails 2 '' sh -c 'thresher-record-helper <requests >&2'
    grep -q '^error 0 ' errors
  done
  fails 2 'no arguments' thresher-record-helper /etc/passwd
}

test_helper_cleans_up() {
  mkfifo requests
  for ending in 'exec 8>&-' 'kill $!' 'printf sto >&8'; do
    : >replies
    thresher-record-helper <requests >replies &
    exec 8>requests
    printf 'set event sched_switch\nset clock boot\nstart\n' >&8
    wait_until grep -q 'started 0 0 0$' replies
    eval "$ending"
    wait_until grep -q 'done 0 0 0$' replies
    is_unchanged
    exec 8>&-
    wait $!
  done

  # A client that dies, and one that stops reading.
  mkfifo pipe
  for ending in 'exec 8>&- 9<&-' 'kill $!'; do
    thresher-record-helper <requests >pipe &
    exec 8>requests 9<pipe
    printf 'set event raw_syscalls\nstart\n' >&8
    grep -q 'started 0 0 0$' <&9
    dd if=/dev/zero of=/dev/null bs=1 count=5000
    eval "$ending"
    wait $!
    exec 8>&- 9<&-
    is_unchanged
  done
}

test_no_tracefs() {
  umount $tracefs
  umount -l /sys/kernel/debug
  fails 1 'mount -t tracefs' thresher-cli record true
  fails 1 'mount -t tracefs' thresher-cli list
  [ "$(grep -c tracefs /proc/mounts)" = 0 ]
  mount -t tracefs tracefs $tracefs
}

echo "# Linux $(uname -r)"
mkdir -p /run
chmod 755 /
chmod 1777 /tmp
echo 'user:x:1000:1000::/:/bin/sh' >>/etc/passwd

mkdir $tracefs/instances/other
has_graph_in_instances=no
! grep -q function_graph $tracefs/instances/other/available_tracers || has_graph_in_instances=yes

run_test test_command_and_marker
shrink_symbols
run_test test_signals
run_test test_unprivileged_client
run_test test_shared_folder
if [ "$1" = full ]; then
  for name in failing_command full_disk killed_recorder two_at_once top_level_in_use old_markers_and_tracing_off \
    tracers filters_cpus_and_pids losses_and_flight_recorder presets_and_list mistakes bad_requests \
    helper_cleans_up no_tracefs; do
    run_test test_$name
  done
fi
[ "$n_failed" = 0 ]
