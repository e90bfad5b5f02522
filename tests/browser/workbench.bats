# `combsim view`. The cases are in server.mjs and page.mjs.

load ../support/helpers

@test "server" {
    need_command node
    node "$ROOT/tests/browser/server.mjs"
}

@test "page" {
    need_command node
    need_command "${CHROMIUM:-chromium}"
    node "$ROOT/tests/browser/page.mjs"
}

@test "a bad circuit starts no server" {
    echo 'A + -> B' >bad.net
    expect_failure 2 "bad.net:1:" combsim view bad.net
    expect_failure 2 "--port" combsim view life --port 70000
}
