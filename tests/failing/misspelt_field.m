model.weights = 1;
model.weigths
