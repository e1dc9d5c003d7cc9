_h5x() {
    local words=("${COMP_WORDS[@]:1:COMP_CWORD-1}" "$2")
    words=("${words[@]//[\\\'\"]/}")
    COMPREPLY=()
    local line
    while IFS= read -r line; do
        COMPREPLY+=("$line")
    done < <("$1" completions --for "${words[@]/#\~\//$HOME/}" 2>/dev/null)
    if [[ ${COMPREPLY[0]-} == */ ]]; then
        compopt -o nospace 2>/dev/null
    fi
    return 0
}
complete -o default -o filenames -F _h5x h5x
