# shellcheck shell=sh
# Sourced by the tests of installed copies, which run in the empty directory $work.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
campus=$PWD/examples/campus
resreq='2*{affinity[core(4)]} + 2*{affinity[core(7)]}'

fail() {
    echo "$0: $*" >&2
    exit 1
}

# refuses STATUS COMMAND...: it must say that the job needs 22 slots
refuses() {
    expected=$1
    shift
    status=0
    output=$(cd "$work" && env -i "$@" 2>&1 </dev/null) || status=$?
    case $status:$output in
    "$expected:"*'needs 22 slots'*) ;;
    *) fail "$* exited with $status: $output" ;;
    esac
}

# check_program BINDIR
check_program() {
    refuses 1 "$1/slotcalc" --limit 16 -n 4 -R "$resreq"
    cp -RT "$campus" "$work/site"
    printf '[esub]\nmode=reject\nlog=log\ntimeout=60\n' >"$work/site/slotcalc.conf"
    : >"$work/site/log"
    printf 'LSB_SUB_%s\n' NUM_PROCESSORS=4 MAX_NUM_PROCESSORS=4 "RES_REQ=\"$resreq\"" >"$work/parameters"
    refuses 97 LSF_ENVDIR="$work/site" LSF_SERVERDIR="$1" LSB_SUB_PARM_FILE="$work/parameters" \
        LSB_SUB_ABORT_VALUE=97 "$1/esub.slotcalc"
}

# needs PROGRAM PATTERN: whether it loads such a library
needs() {
    objdump -p "$1" | grep -qE "NEEDED +($2)"
}

# check_library PREFIX
check_library() {
    pc=$(find "$1" -name slotcalc.pc)
    example=$(find "$1" -name check-job.c)
    shared=$(pkg-config --define-variable=prefix="$1" --cflags --libs "$pc")
    static=$(pkg-config --define-variable=prefix="$1" --static --cflags --libs "$pc" |
        sed s/-lslotcalc/-l:libslotcalc.a/)
    # The flags are split into words on purpose.
    # shellcheck disable=SC2086
    ${CC:-cc} -std=c99 -pedantic -Wall -Werror -o "$work/shared" "$example" $shared
    # shellcheck disable=SC2086
    ${CC:-cc} -o "$work/static" "$example" $static
    needs "$work/shared" 'libslotcalc\.so\.1$' || fail "the example does not use the soname"
    ! needs "$work/static" libslotcalc || fail "the static example loads the shared library"
    refuses 1 LD_LIBRARY_PATH="${pc%/pkgconfig/*}" "$work/shared" -n 4 -R "$resreq"
    refuses 1 "$work/static" -n 4 -R "$resreq"
}

# check_prefix PREFIX
check_prefix() {
    check_program "$1/bin"
    check_library "$1"
    for page in man/*; do
        ls "$1/share/man/man${page##*.}/${page#man/}"* >/dev/null
    done
    bash -ec '. "$1" && complete -p slotcalc' - "$1/share/bash-completion/completions/slotcalc" >/dev/null
    unreadable=$(find "$1" ! -perm -o=r)
    [ -z "$unreadable" ] || fail "not all users can read $unreadable"
}
