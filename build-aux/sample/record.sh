#!/bin/sh
# Runs in the guest: records the player into sample.dat.
set -eu
tracing=/sys/kernel/tracing

# When QEMU counts instructions, a CPU that waits for another to start never lets it run.
taskset -p 1 $$ >/dev/null
take-turns &
for cpu in 1 2 3; do
  echo 1 >/sys/devices/system/cpu/cpu$cpu/online
done
kill $!

# All but CPU 2, which is kept for the real-time threads.
taskset -p b $$ >/dev/null
sleep 1

trace-cmd start -b 8000 \
  -e sched_switch -e sched_waking -e sched_wakeup -e sched_wakeup_new -e sched_migrate_task \
  -e sched_process_fork -e sched_process_exec -e sched_process_exit -e task -e irq -e cpu_idle \
  -e 'local_timer_*' -e 'hrtimer_expire_*' -e 'sys_*_futex'
player
echo 0 >$tracing/tracing_on

# The kernel's symbols alone would be over a megabyte, so keep those that the trace names.
tr -cs 'A-Za-z0-9_.' '\n' <$tracing/trace >/tmp/words
awk 'NR == FNR { used[$1]; next } $2 ~ /[tT]/ && ($3 in used || $3 == "_etext")' \
  /tmp/words /proc/kallsyms >/tmp/kallsyms
mount --bind /tmp/kallsyms /proc/kallsyms

cd /tmp
trace-cmd extract -o extracted.dat
trace-cmd convert --file-version 7 --compression zstd -i extracted.dat -o sample.dat
cp sample.dat /out
