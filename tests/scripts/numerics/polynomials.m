polyval ([1 -2 1], [0 1; 2 3]), product = polyder ([1 2 3], [1 1]), polyint ([3 2], 1), poly ([1 2; 3 4]), roots ([1 0 -4 0]), roots ([1 0 1]), roots (5)
[q, r] = deconv ([1 0 0 1], [1 2])
[q, d] = polyder ([1 2], [1 3])
polyout ([1 -2 3], 'x'), polygcd (poly ([1 2 3]), poly ([2 3 4])), compan ([2 4 6]), polyaffine ([1 3 4], [1 2])
