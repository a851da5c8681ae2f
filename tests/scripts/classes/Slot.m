classdef Slot < handle
  properties
    x = 0;
  end
  methods
    function slot = Slot(x)
      if nargin > 0, slot.x = x; end
    end
    function display(slot)
      fprintf('%s holds %d\n', inputname(1), slot.x);
    end
  end
end
