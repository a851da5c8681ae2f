classdef (Sealed) SealedSquare < AbstractShape
  methods
    function a = area (self)
      a = 4;
    end
  end
end
