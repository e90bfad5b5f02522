# The event engine from the command line. tests/unit/test_event.c has its property tests.

load ../support/helpers

@test "it loads a pattern through the hold form" {
    local board=(life --grid 24x20 --edge wrap --soup 0.4 --seed 3 --gens 30 --print board)
    expect_output "$(combsim run "${board[@]}" --engine reference)" combsim run "${board[@]}" --engine event
}

@test "a circuit with too many slots goes to another engine" {
    cat >sparse.net <<'NET'
wire rom, shown
for i in 1 .. 12000
  constant item/s{i} = 1 off  out rom
  wire w{i}
  each + 0 -> each  in rom  out w{i}
end
constant A = 1  out shown
lamp A > 0  in shown
NET
    expect_failure 2 "past its limit" combsim run sparse.net --engine event
    expect_output O combsim run sparse.net --ticks 2 --print lamps
}
