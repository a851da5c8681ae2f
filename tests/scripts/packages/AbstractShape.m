classdef AbstractShape
  methods (Abstract)
    a = area (self)
  end
end
