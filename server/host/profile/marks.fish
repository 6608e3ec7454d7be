# OSC 133 and OSC 7 marks for Fish. It is read after the person's own files.

function _neural_tidy_terminal --on-event fish_postexec
    # As in tidy.sh. Fish sets its own modes again before the prompt.
    printf '\e[<16u\e7\e[?1049l\e[<16u\e7\e[r\e8\e[?9;1000;1002;1003;1004;1006;1016;2026;2031l\e[?7;25h\e[?1l\e>\e[4l\e(B\017\e[m'
end

# From version 4, Fish prints the marks itself.
if string match --quiet --regex '^[23]\.' $version
    function _neural_before_command --on-event fish_preexec
        printf '\e]133;C;cmdline_url=%s\a' (string escape --style=url -- (string sub --length 200 -- $argv[1] | string collect))
        # A longer line follows in a sequence of its own, so that it can be run again.
        if test (string length -- $argv[1]) -ge 200
            printf '\e]7733;line;%s\a' (string escape --style=url -- (string sub --length 1000 -- $argv[1] | string collect))
        end
    end

    function _neural_after_command --on-event fish_postexec
        printf '\e]133;D;%d\a' $status
    end

    # A theme may replace the prompt at any time, so each one is checked.
    function _neural_before_prompt --on-event fish_prompt
        printf '\e]7;file://%s%s\a' $hostname (string escape --style=url -- $PWD)
        functions fish_prompt | string match --quiet '*_neural_own_prompt*'; and return
        functions --erase _neural_own_prompt
        functions --copy fish_prompt _neural_own_prompt
        function fish_prompt
            printf '\e]7733;prompt\a\e]133;A\a%s\e]133;B\a' (_neural_own_prompt | string collect)
        end
    end
end
