# `combsim view`. The cases are in the .mjs files.

load ../support/helpers

@test "server" {
    need_node
    node "$ROOT/tests/browser/server.mjs"
}

# in_browser KIND PROGRAM FILE...
in_browser() {
    need_node
    [ -d "$ROOT/tools/dev/js/node_modules/puppeteer-core" ] || skip_for_lack_of "puppeteer-core (make js-packages)"
    need_command "$2"
    BROWSER_KIND=$1 node "$ROOT/tests/browser/cases.mjs" "${@:3}"
}

@test "the page in Chromium" {
    in_browser chromium "${CHROMIUM:-chromium}" main page parts reach
}

@test "the page in Firefox" {
    in_browser firefox "${FIREFOX:-firefox-esr}" main
}

@test "a bad circuit starts no server" {
    echo 'A + -> B' >bad.net
    expect_failure 2 "bad.net:1:" combsim view bad.net
    expect_failure 2 "--port" combsim view life --port 70000
}
