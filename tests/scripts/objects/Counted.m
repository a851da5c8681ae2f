classdef Counted < handle
  properties
    peer
    items = {};
  end
  methods
    function delete (self)
      global deleted
      deleted += 1;
    end
  end
end
