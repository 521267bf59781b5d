#!/bin/sh
# usage: tarball.sh TARBALL
# Builds, tests, installs and uninstalls a release without bison and flex. Run by "make distcheck".
set -eu
. tests/install/checks.sh

tar -xzf "$1" -C "$work"
cd "$work"/slotcalc-*
stage=$work/stage

make_here() {
    $MAKE BUILD=build BISON=false FLEX=false DESTDIR="$stage" PREFIX=/opt/slotcalc "$@"
}

# Patching and copying leave a grammar newer than its parser.
touch grammar/*.[ly]
make_here check
(umask 077 && make_here install)
check_prefix "$stage/opt/slotcalc"

make_here uninstall
left=$(find "$stage/opt/slotcalc" -mindepth 1 \( ! -type d -o -name slotcalc \))
[ -z "$left" ] || fail "uninstall left $left"

echo >>grammar/resreq.y
! make_here build/grammar/resreq.tab.c 2>/dev/null || fail "a changed grammar kept its old parser"
echo "$1 builds, passes its tests, installs and uninstalls"
