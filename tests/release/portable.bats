# What Ubuntu 22.04's older libraries lack.

load ../support/helpers

@test "nothing needs jansson 2.14" {
    expect_equal "$(grep -rnE 'json_object_(getn|setn|deln|iter_key_len|keylen_foreach)' "$ROOT"/{sim,lua,tools} \
        --include='*.[ch]' || true)" ''
}
