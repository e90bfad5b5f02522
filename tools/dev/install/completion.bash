# shellcheck shell=bash
# Bash completion for combsim. Commands, options and their choices come from its --help.

_combsim() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words='' help

    if [ "$COMP_CWORD" -eq 1 ]; then
        words=$("$1" --help | sed -nE 's/^  ([a-z]+) .*/\1/p')
    else
        help=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null)
        if [[ $word == -* ]]; then
            words="--help $(sed -nE 's/^  (-o, )?(--[a-z-]+).*/\2/p' <<<"$help")"
        elif [[ $before =~ ^--[a-z-]+$ ]]; then
            words=$(sed -nE "s/^  $before ([a-z0-9.]+(\\|[a-z0-9.]+)+) .*/\\1/p" <<<"$help" | tr '|' ' ')
        fi
    fi
    read -r -d '' -a COMPREPLY <<<"$(compgen -W "$words" -- "$word")" || true
}

complete -o default -F _combsim combsim
