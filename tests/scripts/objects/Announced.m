classdef Announced < handle
  methods
    function delete (self)
      disp ('base');
    end
  end
end
