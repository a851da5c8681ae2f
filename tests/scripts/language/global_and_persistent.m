1;
function n = counter()
  persistent count = 0;
  global stride
  count += stride;
  n = count;
end
global stride
stride = 2;
counter(); counter();
stride(1) = 10;
disp(counter())
clear stride
disp(exist('stride'))
global stride
disp(stride)
