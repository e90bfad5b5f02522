# An option is honoured or refused, and a refusal does not wait for the run.

load ../support/helpers

@test "a cell that cannot fill a plane gets one error, and a hint that helps" {
    local said
    said=$(combsim run life-chest --pattern glider --until stable 2>&1) && false
    [ "$(grep -c '^error' <<<"$said")" = 1 ]
    expect_contains "$said" 'a board with --grid WxH'
    [[ $said != *'other engines'* ]]
    expect_failure 2 'hint: run it on a --grid' combsim run life-chest --pattern glider --edge open
}

@test "options for scripts need a script, and --rules a folder" {
    expect_failure 2 '--select needs --script' combsim run life --grid 2x2 --select 1
    expect_failure 2 '--script-output needs --script' combsim run life --grid 2x2 --script-output made
    [ ! -e made ]
    expect_failure 2 "no folder 'nowhere'" combsim check life --rules nowhere
}

@test "bad options are refused before a run that would not end" {
    printf '%s\n' 'wire w' 'constant A = 1 out w' 'A + 0 -> A in w out w' >count.net
    local endless=(count.net --ticks 1e15 --engine reference)
    expect_failure 2 'what kind of diagram' timeout 60 combsim why "${endless[@]}" w -o tree.foo
    expect_failure 2 '--depth takes' timeout 60 combsim why "${endless[@]}" w --depth 0
}
