stack = Tagged();
push = @stack.push;
push(1); push('two');
stack
try, stack.items = {}; catch problem, disp(problem.message), end
disp(Money(1):Money(3))
try, BoundedStack(1).room; catch problem, disp(problem.message), end
