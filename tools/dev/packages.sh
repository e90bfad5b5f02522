#!/bin/sh
# Installs the Debian packages that the named groups need and that are missing, and says so.
# With --check it only reports. Away from Debian and Ubuntu it lists what to install.
# usage: packages.sh [--check] GROUP...
set -eu

packages_of() {
    case $1 in
    build)
        echo gcc g++ libc6-dev pkg-config liblua5.4-dev libedit-dev libgraphviz-dev zlib1g-dev libjansson-dev \
            libpng-dev libcgif-dev libcadical-dev libncurses-dev libmicrohttpd-dev
        ;;
    demo) echo fonts-dejavu-core ;;
    test)
        echo fonts-dejavu-core libcmocka-dev bats lua5.4 golly jq iverilog gtkwave chromium
        # Other builds of Node.js bring their own npm, and conflict with Debian's.
        command -v npm >/dev/null || echo nodejs npm
        ;;
    bench) echo golly lua5.4 ;;
    verilator) echo verilator ;;
    fuzz) echo clang libclang-rt-dev ;;
    deb) echo dpkg-dev ;;
    lint) echo clang clang-format clang-tidy libclang-rt-dev lua-check shellcheck ;;
    *)
        echo "packages.sh: no group named '$1'" >&2
        exit 2
        ;;
    esac
}

libraries_found() {
    pkg-config --exists lua5.4 libedit libgvc zlib jansson libpng cgif ncursesw libmicrohttpd 2>/dev/null &&
        echo '#include <ccadical.h>' | ${CC:-cc} -E - >/dev/null 2>&1
}

check_only=false
if [ "$1" = --check ]; then
    check_only=true
    shift
    if libraries_found; then exit 0; fi
fi

missing=
for group; do
    packages=$(packages_of "$group")
    for package in $packages; do
        if ! dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed'; then
            missing="$missing $package"
        fi
    done
done

if $check_only; then
    echo "combsim needs these packages (Debian's names):${missing:- $packages}" >&2
    echo "On Debian or Ubuntu, 'make demo' or 'make test' installs them." >&2
    exit 1
fi
[ -n "$missing" ] || exit 0
if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Make sure that you have these packages (Debian's names):$missing" >&2
    exit 0
fi

echo "Installing missing packages:$missing" >&2
as_root=
[ "$(id -u)" -eq 0 ] || as_root=sudo
$as_root apt-get update -qq
# shellcheck disable=SC2086 # a list of words
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2
