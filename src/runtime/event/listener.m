classdef listener < handle
  % h = addlistener (source, event, callback)
  %
  % What addlistener and listener return. Delete it, or set Enabled to false, to stop the calls.
  %
  % >> disp (event.listener ().Enabled)
  % 1

  properties
    Callback
    Enabled = true
    Recursive = false
  end

  properties (SetAccess = private)
    EventName
  end
end
