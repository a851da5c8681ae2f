% Builds records one at a time, then filters and formats them.
tic;
people = struct('name', {}, 'age', {}, 'scores', {});
for k = 1:5000
  people(end + 1) = struct('name', sprintf('person%04d', k), 'age', 18 + mod(7 * k, 50), 'scores', mod(k * (1:4), 101));
end
lines_ = {};
for k = 1:numel(people)
  person = people(k);
  if person.age > 30 && ~isempty(strfind(person.name, '1'))
    lines_{end + 1} = [upper(person.name), ': ', num2str(mean(person.scores))];
  end
end
check = numel(strjoin(lines_, ', ')) + sum([people.age]);
report(toc, check);
