[g, a, b] = gcd (-12, 18)
gcd (int8 ([4 9]), 6), gcd (0, 0), lcm ([4 0], 6, 5), primes (50), isprime ([0 1 2 91 7919 2147483647]), factor (1001), list_primes (3)
printf ('%d ', factor (600851475143)); printf ('\n');
idivide (int16 ([7 -7]), int16 (2), 'ceil'), idivide (uint8 (200), uint8 (7), 'floor')
