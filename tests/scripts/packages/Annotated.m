classdef Annotated
  % A class with help on its methods.
  methods
    function self = Annotated ()
      % Makes one.
    end
    function n = weigh (self)
      % Gives the weight,
      % in kilograms.
      n = 1;
    end
    % Says nothing.
    function rest (self)
    end
  end
end
