classdef AnnouncedTwice < Announced
  methods
    function delete (self)
      disp ('derived');
    end
  end
end
