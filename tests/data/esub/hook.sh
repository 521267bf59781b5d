# shellcheck shell=bash
# Sourced by each case of esub.cases. It makes a site in reject mode whose syslog is a file, and
# a job of 22 slots, which can never start there.

build=$(dirname "$(type -P slotcalc)")
mock=$build/tests/mocks/syslog.so
[ -f "$mock" ] || { echo "$mock is not built" >&2; exit 1; }

rm -rf site && mkdir -p site/bin && cp examples/campus/* site && cd site || exit 1
ln -s "$build/slotcalc" bin/esub.slotcalc
printf '[esub]\nmode=reject\nlog=log\ntimeout=60\n' >slotcalc.conf
: >log
: >syslog
export LSF_ENVDIR=$PWD LSF_SERVERDIR=$PWD/bin LSB_SUB_PARM_FILE=$PWD/parm LSB_SUB_ABORT_VALUE=97
export LSB_SUB_MODIFY_FILE=$PWD/changes LSB_SUB_MODIFY_ENVFILE=$PWD/variables
export MOCK_SYSLOG=$PWD/syslog ASAN_OPTIONS=verify_asan_link_order=0

conf() { printf '%s\n' "$@" >>slotcalc.conf; }
also() { printf 'LSB_SUB%s\n' "$@" >>parm; }
job() { : >parm && also "$@"; }
change() { printf 'LSB_SUB%s\n' "$@" >>changes; }
method() { echo "LSB_ESUB_METHOD=\"$*\"" >>lsf.conf; }
start() { LD_PRELOAD=$mock exec "bin/${as:-esub.slotcalc}" -r; }

# Prints the logs and returns the hook's status, or 1 if it wrote to stdout or said too much.
finish() {
    cat log syslog
    cat err >&2
    [ ! -s out ] && [ "$(wc -l <err)" -le 8 ] && return "$1"
}
hook() {
    (start) >out 2>err
    finish $?
}

# Sends a signal to the child that judges, or to the hook itself, while it reads the job.
interrupt() {
    rm parm && mkfifo parm
    (start) >out 2>err &
    local target=$!
    exec 9>parm
    [ "$2" = hook ] || target=$(pgrep -P $!)
    kill -s "$1" "$target"
    wait $!
    finish $?
}

# Has that many hooks judge and log at one moment. They start one by one and are held before the
# job's file, since a crowd could keep them from their settings past the default timeout.
crowd() {
    local i
    mkfifo ready release && exec 7<>ready 8<>release || return
    for ((i = 0; i < $1; i++)); do
        mkfifo "parm$i"
        (LSB_SUB_PARM_FILE=$PWD/parm$i start) 2>/dev/null &
        { echo >&7 && read -r <&8 && printf '%s\n' "$(<parm)"; } >"parm$i" &
        read -r -t 30 <&7 || break
    done
    printf '%*s' "$1" '' | tr ' ' '\n' >&8
    wait
}

# A program built with ASan cannot start under ulimit -v, but has a limit of its own.
limit_memory() {
    if grep -q __asan_init "$build/slotcalc"; then
        ASAN_OPTIONS+=:max_allocation_size_mb=100:allocator_may_return_null=1:log_path=asan
    else
        ulimit -v 100000
    fi
}

job _NUM_PROCESSORS=4 _MAX_NUM_PROCESSORS=4 '_RES_REQ="2*{affinity[core(4)]} + 2*{affinity[core(7)]}"'
