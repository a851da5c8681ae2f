code = 'ones(2)(5)';
eval(code);
