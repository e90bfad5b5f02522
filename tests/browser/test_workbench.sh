# shellcheck shell=bash
# `combsim view`. The cases are in server.mjs and page.mjs.

test_server() {
    need_command node
    node "$ROOT/tests/browser/server.mjs"
}

test_page() {
    need_command node
    need_command "${CHROMIUM:-chromium}"
    need_proc
    node "$ROOT/tests/browser/page.mjs"
}

test_a_bad_circuit_starts_no_server() {
    echo 'A + -> B' >bad.net
    expect_failure 2 "bad.net:1:" combsim view bad.net
    expect_failure 2 "--port" combsim view life --port 70000
}
