sum (int8 ([100 100])), sum (int8 ([100 100]), 'native'), class (sum (single (1:2))), sum ('ab'), sum ([true true; false true], 2)
sum ([]), sum ([], 2), sum (zeros (0, 3)), prod ([]), prod ([1i 2; 3 4], 2), sumsq ([3i 4]), sum (ones (2, 2, 3), 3)
sum ([1e16 1 1 -1e16], 'extra'), sum (reshape (1:40, 4, 10)), sum (1:20001)
cumsum ([1 2; 3 4], 2), cumprod ([1 2; 3 4]), cumsum ([true true]), cumsum (1:3, 3)
