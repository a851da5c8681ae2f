for range = {[0 3.6], [0 7], [5 5], [0 0], [-3 -3], [1 12], [0 123456], [-0.02 0.7]}
  plot(range{1}, range{1});
  printf('%s: %s\n', mat2str(xlim()), mat2str(xticks(), 6));
end
printf('%s|', xticklabels(){:}); printf('\n');
xlim([0.3 7.7]); disp(xticks()); disp(xlim('mode'))
axis([0 Inf -Inf 5]); disp(axis())
semilogx([2 50], [1 2]); disp(xlim()); printf('%s|', xticklabels(){:}); printf('\n');
semilogx([-100 -1], [1 2]); disp(xticks())
clf; plot(1:3, [2 4 9]); axis equal; disp(axis()); disp(daspect())
clf; bar([3 5 2]); disp(axis()); disp(xticks())
clf; barh([1 2 3]); disp(axis())
clf; surf(peaks(10)); disp(axis()); disp(caxis())
clf; pcolor(magic(4)); disp(axis())
clf; imagesc(ones(2)); disp(caxis())
