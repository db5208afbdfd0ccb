#!/bin/sh
# Runs in the guest. Leaves each recording as NAME.data, with what "perf script" prints of it as NAME.txt.
set -eu
export HOME=/tmp

# usage: record NAME OPTION...
record() {
  name=$1
  shift
  case $name in
  pipe*) perf record -q -o - "$@" workload 100 >"/tmp/$name.data" ;;
  *) perf record -q -o "/tmp/$name.data" "$@" workload 100 ;;
  esac
  perf script --ns --no-inline -F "$fields,tid,time,event" -i "/tmp/$name.data" >"/tmp/$name.txt"
}

fields=period,ip,sym,dso
record chains -a -g -e cpu-clock -F 500
record dwarf --call-graph dwarf,16384 -e cpu-clock -F 200
record compressed -z --buildid-mmap -g -e cpu-clock -e page-faults
record group -e '{cpu-clock,page-faults}:S' -F 500
record pipe -g -e cpu-clock -F 500

fields=trace:trace
record scheduler -a --switch-events -e sched:sched_switch -e sched:sched_waking -e sched:sched_process_fork
record pipe-tracepoints -z -a -e sched:sched_switch -e timer:hrtimer_expire_entry

# Here, it finds all symbols by itself.
thresher-cli flame /tmp/chains.data >/tmp/chains.folded
cat /proc/kallsyms >/tmp/kallsyms
cp /tmp/.debug/*vdso*/*/vdso "[vdso]"
cp /tmp/*.data /tmp/*.txt /tmp/*.map /tmp/chains.folded /tmp/kallsyms /usr/local/bin/workload .
