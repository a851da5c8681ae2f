ones(2, 3) + ones(3, 2)
