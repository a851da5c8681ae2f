p = inputParser;
p.addRequired('n', @isnumeric);
p.addOptional('scale', 1, @isnumeric);
p.addParameter('Method', 'linear', @ischar);
p.addSwitch('verbose');
p.parse(3, 2, 'method', 'cubic');
disp(p.Results)
disp(p.UsingDefaults)
try, validateattributes([1 -2], {'numeric'}, {'vector', 'nonnegative'}); catch err, disp(err.message), end
