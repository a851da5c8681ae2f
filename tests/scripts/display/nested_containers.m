s.c = {1, {int8([1 -2]), 'text'}}; s.t.u.v.w = 1; s.list = struct('a', {1, 2})
format compact
s
