# shellcheck shell=bash
# Writes saved output by hand, into the directory "d".

rm -rf d
mkdir d

# stamped FORMAT TIME: makes a snapshot of standard input. TIME is in March 2026, such as 02T09.
stamped() {
    echo "# slotcalc snapshot $1 2026-03-$2:00:00Z"
    cat
    [ "$1" = 1 ] || echo '# end of snapshot'
}

# hosts CPUS...: lshosts, for hosts n1, n2 and so on.
hosts() {
    local count=0 cpus
    printf '%s\n' '$ lshosts -w' 'HOST_NAME type model cpuf ncpus maxmem maxswp server RESOURCES'
    for cpus; do
        echo "n$((++count)) X86_64 Thin 60.0 $cpus 128G 8G Yes ()"
    done
}

# gpus COUNT...: lshosts -gpu, for hosts n1, n2 and so on.
gpus() {
    local host=0 count id name
    printf '%s\n' '$ lshosts -gpu -w' 'HOST_NAME gpu_id gpu_model gpu_driver gpu_factor numa_id'
    for count; do
        name=n$((++host))
        for ((id = 0; id < count; id++)); do
            echo "$name $id TeslaK80 550.54 3.7 0"
            name=
        done
    done
}

# states ROW...: bhosts. A row is a name, a status, JL/U, MAX and NJOBS.
states() {
    printf '%s\n' '$ bhosts -w' 'HOST_NAME STATUS JL/U MAX NJOBS RUN SSUSP USUSP RSV'
    printf '%s 0 0 0 0\n' "$@"
}

# queue NAME JL/U
queue() {
    printf '%s\n' '$ bqueues -w' 'QUEUE_NAME PRIO STATUS MAX JL/U JL/P JL/H NJOBS PEND RUN SUSP' \
        "$1 30 Open:Active - $2 - - 0 0 0 0"
}

# limit USERS HOSTS SLOTS
limit() {
    printf '%s\n' '$ blimits -a -w' 'NAME USERS QUEUES HOSTS PROJECTS SLOTS MEM TMP SWP JOBS' \
        "cap $1 - $2 - $3 - - - -"
}

# check ARGUMENTS...: on 2 March 2026.
check() {
    slotcalc --cluster d --at 2026-03-02T14:00:00Z --user ann --set PARALLEL_SCHED_BY_SLOT=N "$@"
}

# cuts FILE ARGUMENTS...: prints each length of FILE at which the job is blocked for certain.
cuts() {
    local file=$1 text length
    shift
    text=$(cat "$file")
    for ((length = 0; length <= ${#text}; length++)); do
        printf %s "${text:0:length}" >"$file"
        check "$@" 2>&1 | grep -qE '"verdict": "(never|rejected)", "certain": true' && echo "$length"
    done
    return 0
}
