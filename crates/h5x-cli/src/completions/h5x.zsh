#compdef h5x
_h5x() {
    local -a typed found
    typed=("${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}")
    found=(${(f)"$($words[1] completions --for "${(@)typed/#\~\//$HOME/}" 2>/dev/null)"})
    if (( $#found )); then
        compadd -S '' -- ${(M)found:#*/}
        compadd -- ${found:#*/}
    else
        _files
    fi
}
if [[ $funcstack[1] == _h5x ]]; then
    _h5x "$@"
else
    compdef _h5x h5x
fi
