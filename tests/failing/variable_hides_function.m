sum = 0;
total = sum([1 2 3]);
