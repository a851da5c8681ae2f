rgb = uint8(reshape(10:10:180, 2, 3, 3));
for name = {'a.png', 'a.bmp', 'a.tif', 'a.ppm'}
  imwrite(rgb, name{1}); disp(isequal(imread(name{1}), rgb))
end
imwrite([true false; false true], 'bits.png'); disp(class(imread('bits.png')))
imwrite(uint8([0 1 2]), [1 0 0; 0 1 0; 0 0 0.2], 'indexed.png'); [indices, map] = imread('indexed.png')
imwrite(rgb, 'clear.png', 'Alpha', uint8([0 50 100; 150 200 250])); [~, ~, alpha] = imread('clear.png')
rgb2gray(rgb)
disp(hsv2rgb(rgb2hsv([0.2 0.4 0.1; 1 0 0.5])))
[indices, map] = rgb2ind(cat(3, [1 0 1], [0 0 0], [0 1 0]))
audiowrite('a.wav', [0 0.5; -1 1; 0.1 0.2], 8000);
[samples, rate] = audioread('a.wav')
audioread('a.wav', [2 3], 'native')
imwrite(mod(magic(60), 7) / 7, 'whole.jpg');
bytes = fileread('whole.jpg');
f = fopen('cut.jpg', 'w'); fwrite(f, bytes(1:end - 200)); fclose(f);
try, imread('cut.jpg'); catch failure, disp(failure.message); end
