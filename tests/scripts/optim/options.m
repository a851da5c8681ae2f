o = optimset ('maxiter', 5, 'TolX', 1e-3)
optimget (optimset (o, 'MaxIter', 7), 'MaxIter'), optimget (o, 'TolFun', 2), optimset ('fminbnd')
