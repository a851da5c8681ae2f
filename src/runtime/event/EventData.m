classdef EventData < handle
  % data = event.EventData ()
  %
  % What notify gives to a listener's callback. Inherit from it to send more.
  %
  % >> disp (isa (event.EventData (), 'handle'))
  % 1

  properties (SetAccess = private)
    Source
    EventName
  end
end
