classdef Sensor
  properties
    gain (1,1) double
    label (1,:) char
    readings (:,1) {mustBeFinite} = [1 2 3]
  end
end
