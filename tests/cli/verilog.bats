# combsim convert -o FILE.v. tests/unit/test_verilog.c holds the translation itself to `reference`.

load ../support/helpers

# simulate STATEMENTS [CONNECTIONS]    runs circuit.v as `c`; the task `tick` is one tick
simulate() {
    need_command iverilog
    cat >bench.v <<VERILOG
module bench;
    reg clk = 0, down = 0;
    integer ticks = 0;
    circuit c(.clk(clk) ${2:-});
    task tick; begin #1 clk = 1; #1 clk = 0; ticks = ticks + 1; end endtask
    initial begin #1 $1 end
endmodule
VERILOG
    iverilog -g2001 -o bench bench.v circuit.v
    vvp bench >printed
}

@test "a loaded pattern is the initial state" {
    need_command iverilog
    printf 'x = 3, y = 1\n3o!\n' >blinker.rle
    combsim convert life --grid 5x5 --pattern blinker.rle -o circuit.v
    # shellcheck disable=SC2016 # Verilog's dollar
    show='$display("%0d%0d%0d", c.w_state_1_2_A, c.w_state_2_2_A, c.w_state_2_1_A);'
    simulate "$show tick; tick; $show tick; tick; $show"
    expect_equal "$(cat printed)" $'110\n011\n110'
}

@test "a button is an input and a stop condition an output" {
    cat >presses.net <<'NET'
wire total
go: button A = 5  out total
A + 0 -> A  in total  out total
big: lamp A > 5  in total
stop when A > 9 on total
NET
    combsim convert presses.net -o circuit.v
    # shellcheck disable=SC2016 # Verilog's dollar
    show='$display("%0d %0d %0d", c.w_total_A, c.stopped, c.u_big_shown);'
    simulate "down = 1; tick; down = 0; tick; $show down = 1; tick; down = 0; $show tick; $show" ', .press_go(down)'
    expect_equal "$(cat printed)" $'5 0 0\n10 1 0\n10 1 1'
}

@test "names and notes stay text" {
    cat >odd.net <<'NET'
wire "a b", "a-b", "é", module
constant A = 1  out "a b"  note "verilator lint_off \n endmodule */ `define x \\"
"end*/": constant A = 2  out "a-b"
"\n initial $finish;": constant virtual/"x;y" = 3  out "é"
always: each + 0 -> each  in "a b", "a-b"  out module
NET
    combsim convert odd.net -o circuit.v
    # shellcheck disable=SC2016 # Verilog's dollar
    simulate 'tick; $display("%0d", c.w_module_A);'
    expect_equal "$(cat printed)" 3
    expect_equal "$(grep -cE '^ *(// *verilator|endmodule)' circuit.v)" 1
}

@test "what cannot be expressed is refused by name" {
    printf 'wire a, b\nconstant A = 1 out a\ndice: select random every 2 in a out b\n' >dice.net
    echo kept >circuit.v
    expect_failure 2 "unit dice cannot be written as Verilog: it is a selector in 'random' mode" \
        combsim convert dice.net -o circuit.v
    expect_equal "$(cat circuit.v)" kept
}

@test "the number of registers is limited" {
    cat >wide.net <<'NET'
wire bus
for i in 1 .. 1001
  constant item/s{i} = 1  out bus
  each + 1 -> each  in bus
end
NET
    expect_failure 2 "registers, which is past the limit of 1000000" combsim convert wide.net -o circuit.v
}
