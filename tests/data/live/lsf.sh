# shellcheck shell=bash
# Puts stand-ins for LSF's commands on PATH. Each logs its call in "calls", and replays the file in
# "lsf" that is named after it and its first option, if there is one.

# stand_in NAME BODY
stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# down HOST: LSF no longer knows its size.
down() {
    sed -i "s/^$1 .*/$1 UNKNOWN UNKNOWN_AUTO_DETECT 1.0 - - - Yes ()/" lsf/lshosts-w
    sed -i "s/^$1 .*/$1 - - -/" lsf/lshosts-o
    sed -i "s/^$1 .*/$1 unavail - - 0 0 0 0 0/" lsf/bhosts-w
}

# with_gpus: f01 has two GPUs, of which one has a job.
with_gpus() {
    printf '%s\n' 'HOST_NAME gpu_id gpu_model gpu_driver gpu_factor numa_id' \
        'f01 0 TeslaK80 550.54 3.7 0' '1 TeslaK80 550.54 3.7 0' >lsf/lshosts-gpu
    printf '%s\n' 'HOST_NAME gpuid gpu_model gpu_mtotal' \
        'f01 0 TeslaK80 11.1G' '1 TeslaK80 11.1G' >lsf/lsload-gpuload
    printf '%s\n' 'HOST_NAME GPU_ID MODEL MUSED MRSV NJOBS RUN SUSP RSV' \
        'f01 0 TeslaK80 2G 0M 1 1 0 0' '1 TeslaK80 0M 0M 0 0 0 0' >lsf/bhosts-gpu
    printf '%s\n' 'HOST_NAME NGPUS NGPUS_EXCL_AVAIL NGPUS_SHARED_AVAIL' \
        'n01 - - -' 'f01 2 1 2' >lsf/bhosts-o
}

snapshot() {
    command slotcalc snapshot "$@"
}

rm -rf bin lsf out calls
mkdir bin lsf out
PATH=$PWD/bin:$PATH
for name in lsid lsinfo lshosts lsload bhosts bmgroup bqueues bapp bparams bugroup busers blimits; do
    stand_in "$name" "echo \"$name \$*\" >>calls; [ ! -f \"lsf/$name\$1\" ] || cat \"lsf/$name\$1\""
done

cat >lsf/lshosts-w <<END
HOST_NAME                       type       model  cpuf ncpus maxmem maxswp server RESOURCES
n01                           X86_64        Thin  60.0    24   128G     8G    Yes (ib)
f01                           X86_64         Fat  60.0    64  1024G     8G    Yes (bigmem)
END
cat >lsf/lshosts-o <<END
HOST_NAME nprocs ncores nthreads
n01 2 12 1
f01 4 16 1
END
cat >lsf/bhosts-w <<END
HOST_NAME          STATUS          JL/U    MAX  NJOBS    RUN  SSUSP  USUSP    RSV
n01                ok              -     24      0      0      0      0      0
f01                ok              -     64      0      0      0      0      0
END
cat >lsf/bqueues-l <<END
QUEUE: normal
  -- For most jobs.  This is the default queue.

PARAMETERS/STATISTICS
PRIO NICE STATUS          MAX JL/U JL/P JL/H NJOBS  PEND   RUN SSUSP USUSP  RSV
 30   20  Open:Active       -   80    -    -     0     0     0     0     0    0

USERS: all
HOSTS:  all
END
