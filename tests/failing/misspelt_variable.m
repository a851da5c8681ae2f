learning_rate = 0.1;
step = learning_rat * 2;
