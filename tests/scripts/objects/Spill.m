classdef Spill < event.EventData
  properties
    amount
  end
  methods
    function self = Spill (amount)
      self.amount = amount;
    end
  end
end
