# draw --collapse on circuits that have no modules, and find.

load ../support/helpers
load ../support/drawings

# A memory of 40 words and a display of three digits, as a blueprint with no names.
write_machine() {
    cat >machine.net <<'NET'
wire bus, data, rest0
constant T = 1 out bus
T < 50 -> T in bus out bus note "the heartbeat"
for i in 1 .. 40
  wire word{i}
  W == (i + 1) -> V in bus out word{i}
  R == 0 -> V in word{i} out word{i}
  X == (i + 1) -> V in bus, word{i} out data
end
V + 0 -> N in data out rest0
for i in 1 .. 3
  wire rest{i}, digit{i}
  N / 10 -> N in rest{i - 1} out rest{i}
  N % 10 -> D in rest{i - 1} out digit{i}
  for j in 1 .. 9
    lamp D == (j) in digit{i}
  end
end
NET
    combsim convert machine.net -o machine.txt
}

@test "repeats are counted and named" {
    write_machine
    combsim draw machine.txt --collapse -o machine.svg
    words_of machine.svg >words
    for text in '40 × memory cell' '3 × display' 'clock' 'box 1: 120 units'; do
        expect_count 1 "^$text\$" words
    done
    expect_count 3 'class="node module' machine.svg
}

@test "any box opens" {
    write_machine
    combsim draw machine.txt --open 1 -o first.dot
    expect_count 1 'R == 0' first.dot
    expect_count 1 '39 × memory cell.*copies 2 to 40' first.dot
    local id box
    read -r id box < <(combsim find machine.txt X | sed -n 's/^\(#[0-9]*\) .*X == 30 .* in box \(.*\)/\1 \2/p')
    combsim draw machine.txt --open "$box" -o deep.dot
    expect_count 1 'X == 30' deep.dot
    combsim draw machine.txt --open "$id" -o - | cmp - deep.dot
    combsim draw machine.txt --collapse -o shut.dot
    combsim draw machine.txt --open "$(sed -n 's/.*id="\(box-[0-9]*\)".*40 ×.*/\1/p' shut.dot)" -o - | cmp - first.dot
    expect_failure 2 "no box named '9'" combsim draw machine.txt --open 9 -o x.dot
}

@test "find takes names descriptions and signals" {
    write_machine
    combsim find machine.txt HEARTBEAT >found
    expect_count 1 'T < 50' found
    combsim find machine.txt signal-D >found
    expect_count 27 '\(reads\): lamp' found
    expect_count 3 '\(writes\)' found
    expect_output $'core.decode (name): I >> 8 -> O  in box core' combsim find cpu decode
    expect_contains "$(combsim find cpu beat)" "core.beat (name): wire"
    expect_failure 1 "no name, description or signal matches 'nothing'" combsim find cpu nothing
    combsim draw machine.txt --find N -o found.dot
    expect_count 7 'class="unit' found.dot
    expect_failure 2 "--find: no name" combsim draw cpu --find nothing -o x.dot
}

@test "players' computers fit a page" {
    need_shared
    local name want
    while IFS=: read -r name want; do
        combsim draw "$SHARED/corpus/$name.txt" --collapse -o folded.svg 2>/dev/null
        words_of folded.svg >words
        expect_count 1 "^$want\$" words
        [ "$(grep -cE 'class="node (module|unit)' folded.svg)" -le 16 ]
    done <<'LIST'
ram-book:256 × memory cell
rom-book:128 × part
sixteen-segment-decimal-display:8 × display
brooks-computer-v5:ROM
LIST
}

@test "a circuit that wraps one module of modules is no single box" {
    combsim draw cpu --collapse -o cpu.dot
    expect_count 1 'class=module.*>ram<.*16 memory cells' cpu.dot
}
