# combsim run --png, --gif and --html, and `make demo`. tests/unit/test_pictures.c checks the pixels.

load ../support/helpers

png_size() {
    od -An -tu4 --endian=big -j16 -N8 "$1" | xargs | tr ' ' x
}

# The PNG of a page's frame, counted from 1.
frame_of() {
    sed -n 's/.*"png": "\(.*\)"},$/\1/p' "$1" | sed -n "$2p" | base64 -d
}

soup() {
    combsim run life --grid 30x20 --soup 0.4 --print population "$@" >/dev/null
}

@test "the scale fits a screen unless given" {
    soup --gens 1 --png a.png
    soup --gens 1 --png b.png --scale 2
    soup --gens 1 --png c.png --scale 1/4
    soup --gens 1 --png d.png --scale 1 --window -2,3,10x5
    soup --gens 0 --png e.png --window 0,0,100000x50000
    soup --gens 1 --png f.png --scale 1 --show lamps
    expect_equal "$(for file in ?.png; do png_size "$file"; done | xargs)" "720x480 60x40 8x5 10x5 2041x1021 209x139"
}

@test "recording changes no result" {
    expect_output "$(combsim run life --grid 30x20 --soup 0.4 --gens 9 --print board)" \
        combsim run life --grid 30x20 --soup 0.4 --gens 9 --print board --gif a.gif --html a.html --png a.png --every 2
}

@test "the page holds each frame and nothing from outside" {
    soup --gens 5 --every 2 --html run.html
    expect_equal "$(grep -o '"generation": "[0-9]*"' run.html | tr -dc '0-9')" 0245
    soup --gens 4 --scale 1 --png four.png
    frame_of run.html 3 | cmp - four.png
    expect_equal "$(grep -cE 'https?:|src="' run.html)" 0
}

@test "the player runs and keeps a label as text" {
    need_command chromium
    printf 'circuit "</script><img id=planted>"\nlamp A > 0 at 0.5, 0.5\nend\n' >lamp.net
    combsim run lamp.net --ticks 3 --html run.html --print lamps >/dev/null
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync --force-prefers-reduced-motion "--user-data-dir=$PWD/profile")
    [ "$(id -u)" -ne 0 ] || flags+=(--no-sandbox)
    chromium "${flags[@]}" --dump-dom "file://$PWD/run.html" >page 2>/dev/null
    expect_contains "$(cat page)" '<h1 id="title">&lt;/script&gt;&lt;img id=planted&gt;</h1>'
    expect_contains "$(cat page)" 'tick 0 · frame 1 of 4</output>'
}

# The author's still frame holds the picture that the machine should arrive at.
@test "the mandelbrot machine draws the mandelbrot set" {
    need_shared
    combsim run "$SHARED/corpus/mandelbrot-machine-with-display.txt" --ticks 1574 --png computed.png --print lamps >/dev/null
    combsim run "$SHARED/corpus/mandelbrot-display-still-frame.txt" --ticks 5 --png still.png --print lamps >/dev/null
    combsim run "$SHARED/corpus/mandelbrot-machine-with-display.txt" --ticks 5 --png early.png --print lamps >/dev/null
    if cmp -s early.png still.png; then fail "the picture was there from the start"; fi
    cmp computed.png still.png
}

@test "mistakes are named and lose nothing" {
    echo old >a.gif
    echo 'A + 1 -> A' >plain.net
    expect_failure 2 "--palette: cannot read 'fff,oops'" soup --gif a.gif --palette fff,oops
    expect_failure 2 "16384 pixels" soup --gif a.gif --scale 1000
    expect_failure 2 "--window" soup --gif a.gif --window 3,4
    expect_failure 2 "--every" soup --gif a.gif --every 0
    expect_failure 2 "missing/a.png" soup --gif a.gif --png missing/a.png
    expect_failure 2 "no lamps" combsim run plain.net --gif a.gif
    expect_failure 2 "/dev/full" soup --gens 1000000 --gif /dev/full
    expect_failure 2 "needs a terminal" combsim watch life --gens 1
    expect_equal "$(cat a.gif) $(echo *)" "old a.gif plain.net"
}

@test "the demo shows the gun and draws the cell" {
    "$ROOT/tools/dev/demo.sh" "$BUILD/combsim" . >shown 2>&1
    expect_contains "$(cat shown)" "life-cell.svg"
    expect_contains "$(cat life-cell.svg)" "</svg>"
    expect_equal "$(head -c 6 gun.gif)" GIF89a
    grep -qE '^[.O]*O[.O]*$' shown
}
