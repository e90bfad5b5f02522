# `combsim run`, and what all commands share.

load ../support/helpers

write_counter() {
    printf 'wire w\nkick: constant K = 1 out w\nA + 1 -> A in w out w\nlamp A == 2 in w at 0.5, 0.5\nlamp A == 3 in w at 2.5, 0.5\n' >counter.net
}

@test "json has the contracted shape" {
    write_counter
    combsim run counter.net --ticks 3 --print json >one.json
    combsim run counter.net --grid 2x1 --pitch 4x1 --print json >two.json
    expect_output '{"id":3,"name":"small-lamp","red":{"signal-A":3,"signal-K":1},"green":{},"out":{},"lit":true}' \
        jq -c 'select(.tick == 3).entities[2]' one.json
    expect_output '[1,2,3,4,5,6,7,8]' jq -c '[.entities[].id]' two.json
}

@test "lamps lag a tick" {
    write_counter
    expect_output '. .' combsim run counter.net --ticks 2 --print lamps
    expect_output 'O .' combsim run - --ticks 3 --print lamps <counter.net
}

@test "a press lasts one tick" {
    write_counter
    expect_output 'w: A = 4' combsim run counter.net --press 1@5 --ticks 4 --print wires
    expect_output 'w: A = 5, K = 1' combsim run counter.net --press kick@5 --ticks 5 --print wires
    expect_output 'w: A = 6' combsim run counter.net --press 1@5 --ticks 6 --print wires
    expect_output 'w: K = 1' combsim run counter.net --press 1@0 --ticks 0 --print wires
    expect_failure 2 'not a constant combinator' combsim run counter.net --press 2@5
}

@test "a stop condition ends the run" {
    write_counter
    echo 'stop when A > 6 on w "far enough"' >>counter.net
    expect_failure 0 'stopped at tick 7: far enough' combsim run counter.net --ticks 1e6
    echo 'stop when K == 1 on w' >>counter.net
    expect_failure 0 'stopped at tick 0' combsim run counter.net
}

@test "boards need a cell" {
    write_counter
    for options in '--print board' '--print population' '--print rle' '--gens 1' '--pattern glider' '--soup 0.5'; do
        # shellcheck disable=SC2086 # two words
        expect_failure 2 'declares a cell' combsim run counter.net $options
    done
}

@test "a soup has its density and follows its seed" {
    local population
    population=$(combsim run life --grid 200x200 --soup 35% --gens 0 --print population)
    ((population > 13600 && population < 14400)) || fail "population $population"
    expect_output "$population" combsim run life --grid 200x200 --soup 0.35 --seed 0 --gens 0 --print population
    [ "$(combsim run life --soup 0.5 --seed 1 --print board)" != "$(combsim run life --soup 0.5 --seed 2 --print board)" ]
}

@test "netlists read however they were saved" {
    local want file
    want=$(combsim run life --pattern glider --gens 9 --print board)
    sed 's/$/\r/' "$ROOT/netlists/life.net" >crlf
    tr '\n' '\r' <"$ROOT/netlists/life.net" >cr
    printf '\xef\xbb\xbf' | cat - crlf >bom
    iconv -t UTF-16 crlf >utf16
    gzip <crlf >gzipped
    for file in crlf cr bom utf16 gzipped; do
        expect_output "$want" combsim run "$file" --pattern glider --gens 9 --print board
    done
}

@test "includes are found beside the file" {
    mkdir parts
    printf 'module five out w\nconstant A = 5 out w\nend\ncircuit ignored\nwire other\nend\n' >parts/five.net
    printf 'include "five"\ninclude "five.net"\nwire w\nf: five out w\n' >parts/top.net
    expect_output 'w: A = 5' combsim run parts/top.net --print wires
    echo 'include "top.net"' >>parts/five.net
    expect_failure 2 'parts/five.net:7:9: error: recursive include' combsim run parts/top.net
}

@test "mistakes get suggestions" {
    expect_failure 2 "did you mean 'run'?" combsim rnu life
    expect_failure 2 "did you mean '--gens'?" combsim run life --gen 5
    expect_failure 2 "did you mean '--gens'?" combsim run life --generations 5
    expect_failure 2 "the library's 'life'" combsim run lief
    expect_failure 2 "--grid needs a value" combsim run life --grid
    expect_failure 2 "--ticks takes a whole number" combsim run life --ticks -1
    expect_failure 2 "--edge takes dead, wrap or open" combsim run life --edge torus
}

@test "every command has help with an example" {
    local commands command
    commands=$(combsim --help | sed -nE 's/^  ([a-z]+) .*/\1/p')
    expect_contains "$commands" run
    for command in $commands; do
        expect_contains "$(combsim "$command" --help)" "example: combsim $command"
    done
}

@test "a board in mid-generation is not given the last generation's number" {
    expect_contains "$(combsim run life --pattern blinker --grid 5x5 --ticks 1 2>&1)" \
        "between generations 0 and 1, tick 1"
    expect_equal "$(combsim run life --pattern blinker --grid 5x5 --ticks 2 2>&1 | grep -o '^.*tick 2')" \
        "generation 1, tick 2"
}
