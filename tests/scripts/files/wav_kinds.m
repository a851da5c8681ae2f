% WAV files in the forms that recorders and telephones write.
1;
function show(code, block, bits, data, claimed, extension)
  if nargin < 6, extension = []; end
  f = fopen('t.wav', 'w');
  fwrite(f, 'RIFF'); fwrite(f, 50 + numel(extension) + numel(data), 'uint32'); fwrite(f, 'WAVEfmt ');
  fwrite(f, 18 + numel(extension), 'uint32'); fwrite(f, [code 1], 'uint16'); fwrite(f, [8000, 8000 * block], 'uint32');
  fwrite(f, [block bits numel(extension)], 'uint16'); fwrite(f, extension);
  fwrite(f, "note\3\0\0\0odd\0data"); fwrite(f, claimed, 'uint32'); fwrite(f, data); fclose(f);
  printf('%s %s\n', mat2str(32768 * audioread('t.wav')'), class(audioread('t.wav', 'native')));
end
show(3, 8, 64, typecast([0.25 -0.5], 'uint8'), 16);
show(7, 1, 8, [255 128 0], 3);
show(6, 1, 8, [213 170 42], 3);
show(1, 2, 16, [1 0 2 0], 2^32 - 1);
show(1, 2, 16, [1 0 2 0 3], 100);
show(1, 3, 24, [0 1 0, 0 0 128], 6); disp(audioread('t.wav', 'native')');
show(17, 8, 4, [100 0 10 0, 55 154 1 244], 8, [9 0]);
weights = typecast(int16([8 7 256 0 512 -256 0 0 192 64 240 0 460 -208 392 -232]), 'uint8');
show(2, 10, 4, [1 20 0 100 0 90 0, 23 248 52], 10, weights);
