function a = disc(r)
  a = pi * r ^ 2;
end
