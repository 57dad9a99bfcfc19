# Completion for fish. The program knows its own commands, flags and saved names, so it is asked.

function __flamediff_ask
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor | string unescape)
    $words[1] --complete $words[2..] "$typed" 2>/dev/null
end

complete --command flamediff --no-files --arguments '(__flamediff_ask)[2..]'
complete --command flamediff --force-files --condition 'contains files (__flamediff_ask)[1]'
