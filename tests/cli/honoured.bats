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
    expect_failure 2 "matches 'nothing'" timeout 60 combsim draw "${endless[@]}" --find nothing -o a.dot
    expect_failure 2 '--labels takes' timeout 60 combsim draw "${endless[@]}" --labels many -o a.dot
    expect_failure 2 'not on the 1x1 grid' timeout 60 combsim draw "${endless[@]}" --cell 3,3 -o a.dot
}

@test "ants that may meet run under the file for their rule, however that rule is given" {
    mkdir rules
    printf '%s\n' '@RULE Langtons-Ant' '@TABLE' n_states:10 neighborhood:vonNeumann symmetries:none \
        2,0,0,0,0,0 >rules/Langtons-Ant.rule
    printf 'x = 3, y = 1, rule = ant:RL\nB.B!\n' >two.rle
    local run=(combsim run --pattern two.rle --rules rules --gens 1 --print population)
    expect_equal "$("${run[@]}" 2>&1)" 0
    expect_equal "$("${run[@]}" --rule ant:RL 2>&1)" 0
}
