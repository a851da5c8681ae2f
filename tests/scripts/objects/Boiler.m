classdef Boiler < handle
  properties (SetObservable)
    level = 0
    limit = 10
  end
  events
    Overflow
  end
  methods
    function fill (self, amount)
      self.level += amount;
      if self.level > self.limit
        notify (self, 'Overflow', Spill (self.level - self.limit));
      end
    end
    function set.limit (self, value)
      self.limit = abs (value);
    end
  end
end
