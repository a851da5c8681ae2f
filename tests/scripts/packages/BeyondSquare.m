classdef BeyondSquare < SealedSquare
end
