#!/bin/sh
# Writes the man page from the program's own --help, so that the two cannot differ.
# usage: manpage.sh PROGRAM
set -eu
program=$1

# Turns one command's help into roff. With shared=1 it gives the set-up options, and otherwise the rest.
to_roff() {
    "$program" "$1" --help | sed 's/\\/\\e/g; s/-/\\-/g' | awk -v shared="$2" '
        /^setting the circuit up:/ { in_setup = 1; if (!shared) print ".PP\nIt also takes the options under SETTING A CIRCUIT UP."; next }
        in_setup + 0 != shared || /^options:/ || /^$/ { next }
        /^usage: / { print ".SS \"" substr($0, 8) "\""; next }
        /^example: / { print ".PP\n.EX\n" substr($0, 10) "\n.EE"; next }
        /^  \\-/ {
            split(substr($0, 3), parts, /   */)
            print ".TP\n.B " parts[1] "\n\\&" parts[2]
            next
        }
        { sub(/^ +/, ""); print "\\&" $0 }'
}

cat <<ROFF
.TH COMBSIM 1 "" "$("$program" --version)" "User Commands"
.SH NAME
combsim \\- tick-exact simulator of Factorio-style combinator circuits
.SH SYNOPSIS
.B combsim
.I COMMAND
.RI [ ARGUMENT ...]
.SH DESCRIPTION
A CIRCUIT is a netlist, a blueprint string or its JSON, or a snapshot, told apart by content; or \\- for
standard input; or a library name such as life. Results go to standard output, and all else to standard error.
.SH COMMANDS
ROFF
for command in $("$program" --help | sed -nE 's/^  ([a-z]+) .*/\1/p'); do
    to_roff "$command" 0
done
echo '.SH SETTING A CIRCUIT UP'
to_roff run 1
cat <<'ROFF'
.SH EXIT STATUS
0 when done, 1 when a check or proof failed, 2 for bad input or usage, and 130 after Ctrl-C.
.SH ENVIRONMENT
.TP
.B COMBSIM_CC
The C compiler that builds native kernels, if not cc. Without one, kernels are interpreted.
.TP
.B XDG_CACHE_HOME
Kernels are cached in combsim/ below this, or below ~/.cache.
.TP
.B XDG_STATE_HOME
The workbench's work and the puzzle's progress are kept in combsim/ below this, or below ~/.local/state.
.SH SEE ALSO
The manual, in share/doc/combsim of the installation.
ROFF
