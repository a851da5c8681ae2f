classdef Archived < handle
  properties
    metres
  end
  methods
    function s = saveobj (self)
      s.millimetres = 1000 * self.metres;
    end
  end
  methods (Static)
    function self = loadobj (s)
      self = Archived ();
      self.metres = s.millimetres / 1000;
    end
  end
end
