#!/bin/sh
# Makes a Debian package, beside FOLDER, of the files installed in FOLDER/debian/combsim.
# usage: package.sh FOLDER VERSION
set -eu
cd "$1"
version=$2
root=debian/combsim
architecture=$(dpkg --print-architecture)
binaries=$(find $root -name combsim -path '*/bin/*' -o -name '*.so*' -type f)

# dpkg-shlibdeps works only inside a source package, of which this is the least.
printf 'Source: combsim\n\nPackage: combsim\nArchitecture: any\n' >debian/control
mkdir -p $root/DEBIAN
# shellcheck disable=SC2086 # a list of paths without spaces
{
    strip --strip-unneeded $binaries
    depends=$(dpkg-shlibdeps --warnings=0 -O $binaries)
}
strip --strip-debug $root/usr/lib/*/libcombsim.a
gzip -9n $root/usr/share/man/man1/combsim.1
cp $root/usr/share/doc/combsim/LICENSE $root/usr/share/doc/combsim/copyright
echo 'activate-noawait ldconfig' >$root/DEBIAN/triggers

cat >$root/DEBIAN/control <<CONTROL
Package: combsim
Version: $version
Architecture: $architecture
Maintainer: The combsim authors
Installed-Size: $(du -sk $root/usr | cut -f1)
Depends: ${depends#shlibs:Depends=}
Recommends: gcc | c-compiler, fonts-dejavu-core
Suggests: lua5.4, gtkwave, golly
Section: science
Priority: optional
Description: tick-exact simulator of Factorio-style combinator circuits
 Runs blueprints of every era and cellular automata built of combinators,
 with a debugger, proofs, wiring diagrams, a Lua module and a C library.
CONTROL
dpkg-deb --root-owner-group --build $root "../combsim_${version}_$architecture.deb"
