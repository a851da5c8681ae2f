% The TIFF files were made with tifffile, and the transparent PNG with Pillow.
for page = 1:numel(imfinfo('kinds.tif'))
  [pixels, map, alpha] = imread('kinds.tif', 'Index', page);
  printf('%s %s %s %d %s\n', class(pixels), mat2str(size(pixels)), mat2str(double(pixels(:)')), rows(map), mat2str(alpha(:)'));
end
[indices, ~, alpha] = imread('transparent.png'); disp([indices; alpha]);

% Indices survive a palette that repeats a colour.
for name = {'a.png', 'a.gif', 'a.bmp', 'a.tif'}
  imwrite(uint8(0:3), [0.2 0.4 0.6; 1 0 0; 0.2 0.4 0.6; 1 0 0], name{1});
  [indices, map] = imread(name{1});
  printf('%s %s\n', mat2str(indices), mat2str(map(3, :), 3));
end
imwrite(uint8(3:-1:0), gray(4), 'film.gif'); imwrite(uint8(0:3), gray(4), 'film.gif', 'WriteMode', 'Append');
disp(squeeze(imread('film.gif', 'Frames', 'all'))');

images = {magic(9) > 40, uint16(700 * magic(9)), uint8(reshape(1:60, 3, 5, 4))};
for compression = {'none', 'packbits', 'LZW', 'deflate'}
  for k = 1:3
    imwrite(images{k}, 'a.tif', 'Compression', compression{1}); back = imread('a.tif');
    printf('%d', isequal(back, images{k}) && isa(back, class(images{k})));
  end
end
printf('\n');
for name = {'a.pbm', 'a.pgm', 'a.ppm', 'a.pnm'}
  imwrite(uint16([300 65535]), name{1});
  printf('%s %s\n', fileread(name{1})(1:2), mat2str(double(imread(name{1})(:, :, 1))));
end
f = fopen('ten.pgm', 'w', 'ieee-be'); fputs(f, "P5 2 1 1023\n"); fwrite(f, [5 1023], 'uint16'); fclose(f);
disp(imread('ten.pgm'));
