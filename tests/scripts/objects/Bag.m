classdef Bag
  properties
    data = [];
    link
  end
  properties (SetAccess = private)
    count = 0;
  end
  methods
    function self = add (self, x)
      self.data(end + 1) = x;
      self.count = self.count + 1;
      if x < 0, error ('negative'); end
    end
  end
end
