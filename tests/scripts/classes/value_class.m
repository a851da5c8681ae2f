a = Money(1.239);
b = a;
b.amount = 10;
total = a + b
disp([a.cents, a < b, Money.of_cents(250).amount])
disp(ismethod(a, 'plus'))
