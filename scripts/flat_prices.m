function [features, price] = flat_prices()
  % Generated flats: floor area, rooms and age, and a price that is linear in them but for noise.
  rand('state', 7);
  area = 30 + 120 * rand(60, 1);
  features = [area, round(area / 35 + rand(60, 1)), 50 * rand(60, 1)];
  price = 40 + features * [2.5; 8; -0.9] + 30 * (rand(60, 1) - 0.5);
end
