classdef BoundedStack < Stack
  properties (Access = private)
    room
  end
  methods
    function stack = BoundedStack(room)
      stack.room = room;
    end
    function push(stack, item)
      if numel(stack.items) >= stack.room
        error('stack:full', 'no room for more than %d', stack.room);
      end
      push@Stack(stack, item);
    end
  end
end
