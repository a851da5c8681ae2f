bitand (uint8 ([12 255]), 10), bitor (true, false), bitxor (2^52, 1) - 2^52, bitshift (uint8 (255), [1 -1]), bitshift (int8 (127), 1), bitshift (10, [-1 1], 3)
bitcmp (uint8 (5)), bitget (6, 1:3), bitset (uint8 (7), 2, 0), xor ([1 0], [1; 0]), bitpack (bitunpack (uint16 (258)), 'uint8')
