cellfun(@upper, {'ab', 'cd'})
