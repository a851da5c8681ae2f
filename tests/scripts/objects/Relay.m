classdef Relay < handle
  properties
    parent
    kids = {};
    level = 0;
    own = 1;
  end
  properties (Dependent)
    total
  end
  methods
    function set.level (self, level)
      global current
      self.level = level;
      if ! isempty (self.parent), printf ('%d %s\n', numel (self.parent.kids), class (current)); end
    end
    function t = get.total (self)
      t = self.own;
      for k = 1:numel (self.kids), t += self.kids{k}.total; end
    end
  end
end
