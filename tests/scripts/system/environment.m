setenv('MINI_OCTAVE_TEST', 'seven'); disp(getenv('MINI_OCTAVE_TEST'))
[status, output] = system('echo $MINI_OCTAVE_TEST; exit 3')
unsetenv('MINI_OCTAVE_TEST'); disp(isenv('MINI_OCTAVE_TEST'))
