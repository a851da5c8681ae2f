classdef Stack < handle
  properties (SetAccess = protected)
    items = {};
  end
  methods
    function push(stack, item)
      stack.items{end + 1} = item;
    end
    function item = pop(stack)
      item = stack.items{end};
      stack.items(end) = [];
    end
  end
end
