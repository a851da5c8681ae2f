classdef Memo
  properties
    x
  end
  properties (Transient)
    square = 'unset'
  end
  methods (Static)
    function self = loadobj (self)
      disp (self.square)
      self.square = self.x ^ 2;
    end
  end
end
