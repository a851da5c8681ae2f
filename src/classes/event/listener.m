classdef listener < handle
  % What addlistener and listener return. Delete it, or set Enabled to false, to stop the calls.

  properties
    Callback
    Enabled = true
    Recursive = false
  end

  properties (SetAccess = private)
    EventName
  end
end
