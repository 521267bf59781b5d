#!/bin/sh
# usage: packages.sh BUILD
# Unpacks each package and uses what it holds. Run by "make packagecheck"; installs nothing.
set -eu
umask 022
. tests/install/checks.sh
build=$(realpath "$1")

dpkg-deb --extract "$build"/slotcalc_*.deb "$work/deb"
check_prefix "$work/deb/usr"
[ -f "$work/deb/usr/share/doc/slotcalc/LICENSE" ] || fail "the .deb lacks the licence that the README links to"

mkdir "$work/rpm"
rpm2archive - <"$(echo "$build"/slotcalc-[0-9]*."$(rpm --eval '%{_arch}')".rpm)" |
    tar -xz -C "$work/rpm"
check_prefix "$work/rpm/usr"

portable=$build/portable/slotcalc
check_program "$build/portable"
needs "$portable" 'libc\.so' || fail "$portable has glibc linked in"
! needs "$portable" 'libglib|libjansson|libpcre' || fail "$portable needs more than glibc"
echo "the .deb, the .rpm and the portable program work"
