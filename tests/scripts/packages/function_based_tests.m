results = runtests ('sampleTest.m');
disp (results(1).Name)
disp ([results.Passed; results.Failed; results.Incomplete])
tests = sampleTest ();
evalc ('again = run (tests);');
disp ([numel(tests), isequal([again.Passed], [results.Passed])])
try, runtests ('function_based_tests'); catch e, disp (e.message), end
