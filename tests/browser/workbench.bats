# `combsim view`. The cases are in server.mjs and page.mjs.

load ../support/helpers

@test "server" {
    need_node
    node "$ROOT/tests/browser/server.mjs"
}

@test "page" {
    need_node
    [ -d "$ROOT/tools/dev/js/node_modules/playwright-core" ] || skip_for_lack_of "playwright-core (make js-packages)"
    need_command "${CHROMIUM:-chromium}"
    node "$ROOT/tests/browser/page.mjs"
}

@test "a bad circuit starts no server" {
    echo 'A + -> B' >bad.net
    expect_failure 2 "bad.net:1:" combsim view bad.net
    expect_failure 2 "--port" combsim view life --port 70000
}
