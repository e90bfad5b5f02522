#!/bin/sh
# Installs the Debian packages that the named groups need and that are missing, and says so.
# With --check it only reports. Away from Debian and Ubuntu it lists what to install.
# usage: packages.sh [--check] GROUP...
set -eu

packages_of() {
    case $1 in
    build)
        echo gcc g++ libc6-dev pkg-config liblua5.4-dev libedit-dev libgraphviz-dev zlib1g-dev libjansson-dev \
            libpng-dev libcgif-dev libcadical-dev libncurses-dev libmicrohttpd-dev libjs-codemirror
        ;;
    demo) echo fonts-dejavu-core ;;
    test)
        echo fonts-dejavu-core libcmocka-dev bats lua5.4 golly jq iverilog gtkwave chromium firefox-esr
        # Other builds of Node.js bring their own npm, and conflict with Debian's.
        command -v npm >/dev/null || echo nodejs npm
        ;;
    pictures) echo fonts-dejavu-core graphviz ;;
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

has_header() {
    ${CC:-cc} -E -include "$1" -x c /dev/null >/dev/null 2>&1
}

libraries_found() {
    pkg-config --exists lua5.4 libedit libgvc zlib jansson libpng cgif ncursesw libmicrohttpd 2>/dev/null &&
        { has_header ccadical.h || has_header picosat/picosat.h; }
}

is_installed() {
    dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null | grep -q 'ok installed'
}

# Ubuntu has browsers only as snaps. Its 22.04 has no CaDiCaL, keeps Clang's runtime in another package,
# and has a Node.js that is too old. The browser's tests then say "skipped".
on_this_system() {
    case $(sed -nE 's/^(UBUNTU|VERSION)_CODENAME=//p' /etc/os-release 2>/dev/null | tail -1):$1 in
    jammy:libcadical-dev) echo picosat ;;
    jammy:libclang-rt-dev | jammy:nodejs | jammy:npm) ;;
    *:chromium | *:firefox-esr) grep -qs UBUNTU_CODENAME /etc/os-release || echo "$1" ;;
    *) echo "$1" ;;
    esac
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
        package=$(on_this_system "$package")
        [ -z "$package" ] || is_installed "$package" || missing="$missing $package"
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
