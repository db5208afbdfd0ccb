#!/bin/sh
# Runs in the guest: records each case of plant.c in turn, into the file $1.
set -eu

mount -t configfs none /sys/kernel/config
disk=/sys/kernel/config/nullb/slow
mkdir $disk
echo 2 >$disk/irqmode
echo 80000000 >$disk/completion_nsec
echo 1 >$disk/power
[ -e /dev/slow ] || ln -s "/dev/nullb$(cat $disk/index)" /dev/slow

mount -t cgroup2 none /sys/fs/cgroup
echo +cpu >/sys/fs/cgroup/cgroup.subtree_control
mkdir /sys/fs/cgroup/small
echo '20000 100000' >/sys/fs/cgroup/small/cpu.max
[ ! -e /sys/kernel/mm/transparent_hugepage ] || echo never >/sys/kernel/mm/transparent_hugepage/enabled

cat >/tmp/cases <<'END'
for name in inversion inheritance chain disk faults preemption mapping oversleep budget; do plant $name; done
echo $$ >/sys/fs/cgroup/small/cgroup.procs
exec plant quota
END
thresher-cli record --helper thresher-record-helper --preset causes --flight-recorder -b 30000 -o "/tmp/$1" sh /tmp/cases
cp "/tmp/$1" /out
