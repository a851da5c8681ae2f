classdef PropertyEvent < event.EventData
  % data.AffectedObject
  %
  % What a callback for PreSet or PostSet is given.
  %
  % >> disp (isprop (event.PropertyEvent (), 'AffectedObject'))
  % 1

  properties (SetAccess = private)
    AffectedObject
  end
end
