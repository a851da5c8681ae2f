classdef Tagged < Stack
  properties
    tag = 'new';
  end
end
