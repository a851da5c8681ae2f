classdef PropertyEvent < event.EventData
  % What a callback for PreSet or PostSet is given.

  properties (SetAccess = private)
    AffectedObject
  end
end
