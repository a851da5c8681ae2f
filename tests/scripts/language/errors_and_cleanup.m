1;
function fail_with_guard()
  guard = onCleanup(@() disp('guard released'));
  unwind_protect
    error('demo:broken', 'part %d broke', 3);
  unwind_protect_cleanup
    disp('cleanup ran');
  end_unwind_protect
end
try
  fail_with_guard();
catch err
  printf('%s | %s | %s\n', err.identifier, err.message, err.stack(1).name);
end
try, rethrow(err); catch again, disp(again.identifier), end
warning('error', 'demo:strict');
try, warning('demo:strict', 'now an error'); catch err, disp(err.message), end
try, assert([1 2 3], [1 2 4], 0.5); catch err, disp(strtrim(strsplit(err.message, "\n"){end})), end
