#!/bin/sh
# usage: recorder.sh quick|full|TEST[,TEST...]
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
  thresher-cli crop -o /out/part.dat --show-event print /out/shared.dat
  [ "$(count /out/part.dat)" = 800 ]
}

test_owner_and_mode() {
  echo older >trace.dat
  chmod 666 trace.dat
  record -e sched_switch true
  record -e sched_switch -o - true >piped.dat
  [ "$(stat -c '%a %u' trace.dat piped.dat | uniq)" = '600 0' ]
  [ "$(grep -c 'as root' errors)" = 0 ]

  for invoker in SUDO_UID=1000 PKEXEC_UID=1000 DOAS_USER=user; do
    rm trace.dat
    env $invoker thresher-cli record -e sched_switch id -u >uid 2>errors
    [ "$(stat -c '%a %u %g' trace.dat) $(cat uid)" = '600 1000 1000 0' ]
    grep -q 'runs as root.*--user user' errors
  done
}

test_command_as_user() {
  # shellcheck disable=SC2016
  SUDO_UID=1000 thresher-cli record -e sched -F --user user \
    sh -c 'echo $(grep -E "^(Uid|Gid|Groups|CapPrm)" /proc/$$/status) $HOME $USER $LOGNAME' >identity 2>errors
  grep -x 'Uid:\( 1000\)* Gid:\( 1000\)* Groups: 44 1000 CapPrm: 0* /tmp user user' identity
  [ "$(grep -c 'as root' errors)" = 0 ]
  has trace.dat --show-event sched_process_exec
  fails 2 'Only root' as_user 'thresher-cli record -o other.dat --user root true'
}

test_syscall_data() {
  echo hunter2 >secret
  set -- -e syscalls:sys_enter_write -e syscalls:sys_enter_openat -F dd if=secret of=/dev/null
  record "$@"
  has trace.dat --show-event sys_enter_write
  [ "$(trace-cmd report -N -R | grep -c -e secret -e hunter2 -e '68, 75, 6e')" = 0 ]

  record --syscall-data "$@"
  if [ -e $tracefs/syscall_user_buf_size ]; then
    trace-cmd report -N -R | grep secret
  else
    grep -q 'cannot record the data' errors
  fi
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
  mark older
  put tracing_on 0
  leaves_tracefs kill_and_record_again
  put tracing_on 1
  : >$tracefs/trace

  put max_graph_depth 3
  leaves_tracefs kill_and_record_again -p function_graph -l vfs_read -C boot
  put max_graph_depth 0
  kill_and_record_again -C boot
}

kill_a_recorder() {
  start_recording -e sched_switch "$@"
  kill -KILL "$recorder"
  wait "$recorder" || true
  [ "$(ls -A)" = errors ]
  find /run $tracefs/instances -maxdepth 1 -name 'thresher-*' | grep .
}

kill_and_record_again() {
  kill_a_recorder "$@"
  record -o /dev/null -e sched_switch true
}

test_trace_after_killed_recorder() {
  kill_a_recorder -C boot
  leave_unread_event
  record -e sched_switch true
  grep -q /bin/env $tracefs/trace
  put trace_clock local
  put buffer_percent 50
  : >$tracefs/trace
}

test_two_at_once() {
  start_recording -e sched_switch -o first.dat
  thresher-cli record -e sched_waking -o second.dat sh -c "$say_hello; sleep 0.1" 2>second
  if copies_markers; then
    has_marker second.dat hello
  else
    grep -q 'Markers are not recorded.*another recording' second
  fi
  stop_recording
  has_marker first.dat hello
  lacks first.dat --show-event sched_waking
  has second.dat --show-event sched_waking
}

# usage: does_without_top_level REASON [OPTION...]
does_without_top_level() {
  reason=$1
  shift
  record -e sched_switch "$@" sh -c "$say_hello"
  if copies_markers; then
    has_marker trace.dat hello
  else
    grep -q "Markers are not recorded.*$reason" errors
    lacks trace.dat --show-event print
  fi
  if [ "$has_graph_in_instances" = no ]; then
    fails 1 "only at the top level.*$reason" thresher-cli record -p function_graph "$@" true
  fi
}

leave_unread_event() {
  put events/sched/sched_process_exec/enable 1
  /bin/env true
  put events/sched/sched_process_exec/enable 0
}

test_top_level_in_use() {
  put events/sched/sched_process_exec/enable 1
  does_without_top_level 'events enabled'
  put events/sched/sched_process_exec/enable 0
  grep -q hello $tracefs/trace
  : >$tracefs/trace

  exec 7<$tracefs/trace_pipe
  does_without_top_level 'is reading it'
  exec 7<&-
  : >$tracefs/trace
}

test_unread_trace() {
  for format in latency-format nocontext-info raw; do
    leave_unread_event
    put trace_options $format
    does_without_top_level 'events that have not been cleared'
    put trace_options "$(echo no$format | sed s/^nono//)"
    grep -q /bin/env $tracefs/trace
    : >$tracefs/trace
  done

  head -c 400000 /dev/zero | tr '\0' x | dd bs=900 iflag=fullblock of=$tracefs/trace_marker
  leave_unread_event
  does_without_top_level 'events that have not been cleared'
  grep -q /bin/env $tracefs/trace
  : >$tracefs/trace
}

test_snapshot() {
  leave_unread_event
  put snapshot 1
  leaves_tracefs record -e sched_switch sh -c "$say_hello"
  has_marker trace.dat hello

  does_without_top_level '“snapshot” holds' -C mono
  if [ "$has_graph_in_instances" = no ]; then
    fails 1 '“snapshot” holds' thresher-cli record -p function_graph -b 8 true
  fi
  grep -q /bin/env $tracefs/snapshot
  put snapshot 0
  : >$tracefs/trace
}

test_unread_markers() {
  mark older
  for round in first second; do
    leaves_tracefs record -e sched_switch sh -c "echo $round >$tracefs/trace_marker"
    has_marker trace.dat $round
    lacks trace.dat --search older
  done

  if [ "$has_graph_in_instances" = no ]; then
    fails 1 'markers that have not been cleared' thresher-cli record -p function_graph true
  fi
  does_without_top_level 'markers that have not been cleared' -C mono
  grep -q older $tracefs/trace
  : >$tracefs/trace
}

test_top_level_refuses_markers() {
  for file in tracing_on options/markers; do
    put $file 0
    leaves_tracefs record -e sched_switch sh -c "$say_hello"
    has_marker trace.dat hello
    [ "$(grep -c hello $tracefs/trace)" = 0 ]
    put $file 1
  done

  record -e sched_switch --cpus 1 sh -ec "taskset 1 sh -c 'echo there >$tracefs/trace_marker'; taskset 2 sh -c '$say_hello'"
  has_marker trace.dat hello
  lacks trace.dat --search there
}

test_top_level_taken_over() {
  put tracing_on 0
  start_recording -e sched_switch
  put events/sched/sched_process_exec/enable 1
  put tracing_on 1
  /bin/env true
  if copies_markers; then
    wait_until grep -q 1 $tracefs/options/copy_trace_marker
  else
    wait_until grep -q 'someone began to use' errors
  fi
  mark theirs
  stop_recording

  grep -q /bin/env $tracefs/trace
  grep -q theirs $tracefs/trace
  grep -q 1 $tracefs/tracing_on
  put events/sched/sched_process_exec/enable 0
  put buffer_percent 50
  : >$tracefs/trace
}

record_calls() { record -p function_graph -l ksys_write -l vfs_write -F sh -c 'echo >/dev/null'; }

test_leftover_graph_settings() {
  for leftover in 'set_graph_function vfs_read vfs_open' 'set_graph_notrace vfs_write' 'max_graph_depth 1' \
    'tracing_thresh 10000000'; do
    file=${leftover%% *}
    usual=$(sed '/^#/d' "$tracefs/$file")
    put "$file" "${leftover#* }"
    leaves_tracefs record_calls
    has trace.dat --show-event funcgraph_entry --search vfs_write
    put "$file" "$usual"
  done

  put options/funcgraph-irqs 0
  leaves_tracefs record -p function_graph -l hrtimer_interrupt sleep 0.2
  has trace.dat --show-event funcgraph_entry
  put options/funcgraph-irqs 1

  # Newer kernels do not allow it.
  if echo 0 >/proc/sys/kernel/ftrace_enabled; then
    fails 1 ftrace_enabled thresher-cli record -p function true
    echo 1 >/proc/sys/kernel/ftrace_enabled
  fi
}

test_graph_settings_in_use() {
  start_recording -p function_graph -l vfs_read
  put max_graph_depth 2
  wait_until grep -q 'Someone set “max_graph_depth”' errors
  stop_recording

  put set_ftrace_filter vfs_open
  put tracing_on 0
  put current_tracer function_graph
  leaves_tracefs fails 1 function_graph thresher-cli record -p function_graph -l vfs_write true
  grep -q -e 'max_graph_depth.*someone is tracing' -e 'in use: its tracer' errors
  put current_tracer nop
  put tracing_on 1
  put set_ftrace_filter ''
  put max_graph_depth 0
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
  is_narrowed trace.dat cpus

  while :; do : </dev/null; done 2>/dev/null &
  record -e raw_syscalls:sys_enter -P $! --duration 1
  kill $!
  has trace.dat
  lacks trace.dat --hide-task $!
  is_narrowed trace.dat tasks

  record -e sched --cpus 0-1 sleep 0.1
  is_narrowed trace.dat ''
  record -e sched -f 'prev_pid != 0' -F sleep 0.1
  is_narrowed trace.dat 'tasks filter'
  agrees_with_trace_cmd trace.dat
}

agrees_on_losses() {
  lost=$(sed -n 's/^Saved.* \([0-9]*\) events lost/\1/p' errors)
  [ "$lost" -gt 0 ]
  thresher-cli info trace.dat 2>&1 | grep -i lost | tee /dev/stderr | grep -qw "$lost"
}

test_losses_and_flight_recorder() {
  burst='taskset 1 dd if=/dev/zero of=/dev/null bs=1 count=3000 2>/dev/null'

  record -e raw_syscalls -b 16 --no-markers sh -c "kill -STOP \$PPID; $burst; kill -CONT \$PPID"
  lost=$(sed -n 's/.*warning: \([0-9]*\) events were lost.*/\1/p' errors)
  [ "$lost" -gt 10000 ]
  agrees_on_losses

  record -e raw_syscalls -e sched_process_exec -b 64 --flight-recorder sh -c "taskset 1 /bin/env true; $burst; /bin/uname"
  agrees_on_losses
  [ "$(grep -c warning errors)" = 0 ]
  has trace.dat --search /bin/uname
  lacks trace.dat --search /bin/env

  record -e sched_switch -b 16 --flight-recorder taskset 1 dd if=/dev/zero bs=900 count=2000 of=$tracefs/trace_marker
  agrees_on_losses
}

# The function_graph tracer makes an older kernel record at the top level, where the trigger must be undone.
test_causes_preset() {
  for tracer in nop function_graph; do
    set -- -p $tracer
    [ $tracer = nop ] || set -- "$@" -l do_nanosleep
    record --preset causes "$@" /bin/sleep 0.1
    has trace.dat --show-event hrtimer_start
    stacks=$(thresher-cli report --count --show-event kernel_stack trace.dat)
    [ "$stacks" -gt 0 ]
    [ "$stacks" -lt "$(thresher-cli report --count --show-event sched_switch trace.dat)" ]
    [ -z "$(grep -v '^#' $tracefs/events/sched/sched_switch/trigger || true)" ]
  done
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
echo 'user:x:1000:1000::/tmp:/bin/sh' >>/etc/passwd
printf 'user:x:1000:\nvideo:x:44:user\n' >/etc/group

mkdir $tracefs/instances/other
has_graph_in_instances=no
! grep -q function_graph $tracefs/instances/other/available_tracers || has_graph_in_instances=yes

case $1 in
quick) names='command_and_marker signals unprivileged_client shared_folder command_as_user' ;;
full) names=$(sed -n 's/^test_\(.*\)() {$/\1/p' "$0") ;;
*) names=$(echo "$1" | tr , ' ') ;;
esac

for name in $names; do
  [ "$name" = command_and_marker ] || [ -e /tmp/kallsyms ] || shrink_symbols
  run_test "test_$name"
done
[ "$n_failed" = 0 ]
