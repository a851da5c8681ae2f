classdef Money
  properties (Constant)
    CENTS = 100;
  end
  properties
    amount = 0;
  end
  properties (Dependent)
    cents
  end
  methods
    function m = Money(amount)
      if nargin > 0
        m.amount = amount;
      end
    end
    function c = get.cents(m)
      c = m.amount * Money.CENTS;
    end
    function m = set.amount(m, amount)
      m.amount = round(amount * 100) / 100;
    end
    function m = plus(a, b)
      m = Money(a.amount + b.amount);
    end
    function tf = lt(a, b)
      tf = a.amount < b.amount;
    end
    function amounts = colon(a, b)
      amounts = a.amount:b.amount;
    end
    function disp(m)
      printf('$%.2f\n', m.amount);
    end
  end
  methods (Static)
    function m = of_cents(cents)
      m = Money(cents / Money.CENTS);
    end
  end
end
