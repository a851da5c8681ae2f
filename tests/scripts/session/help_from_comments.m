disp (help ("documented"))
[text, format] = get_help_text ("documented"); disp (format)
try, help no_such_function, catch e, disp (e.message), end
disp (which ("documented")(end-11:end))
disp (isempty (which ("no_such_function")))
type -q documented
