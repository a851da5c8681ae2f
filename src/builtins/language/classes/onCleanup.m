classdef onCleanup < handle
  % guard = onCleanup (f)
  %
  % Calls f when the last variable that holds guard is cleared, overwritten or goes out of
  % scope, whether its function returns or fails.
  %
  % >> guard = onCleanup (@() disp ('done')); clear guard
  % done

    % A copy that is loaded from a file must not run the task again.
  properties (SetAccess = private, Transient)
    task
  end

  methods
    function guard = onCleanup (task)
      if nargin != 1 || ! is_function_handle (task)
        error ('onCleanup: argument must be a function handle');
      end
      guard.task = task;
    end

    function delete (guard)
      if ! isempty (guard.task)
        guard.task ();
      end
    end

    function disp (guard)
            if isempty (guard.task)
        disp ('onCleanup ()');
      else
        printf ('onCleanup (%s)\n', func2str (guard.task));
      end
    end
  end
end
