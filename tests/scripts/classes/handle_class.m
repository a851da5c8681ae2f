stack = BoundedStack(2);
same = stack;
stack.push(1);
push(same, 'two');
try, stack.push(3); catch err, disp(err.message), end
disp(stack.pop())
disp([numel(same.items), isa(stack, 'Stack'), isa(stack, 'handle')])
try, stack.items = {}; catch, disp('items is protected'), end
try, stack.room, catch, disp('room is private'), end
