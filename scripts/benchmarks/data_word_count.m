% Splits a text into words and counts them, in a Map and again with unique.
rand('state', 6);
letters = 'etaoin  ';
text = letters(ceil(8 * rand(1, 60000)));
tic;
words = strsplit(strtrim(regexprep(text, ' +', ' ')), ' ');
counts = containers.Map();
for k = 1:numel(words)
  word = lower(words{k}(1:min(end, 3)));
  if isKey(counts, word)
    counts(word) = counts(word) + 1;
  else
    counts(word) = 1;
  end
end
[~, ~, which_] = unique(words);
check = max(cell2mat(values(counts))) + max(accumarray(which_(:), 1)) + sum(cellfun(@numel, words));
report(toc, check);
