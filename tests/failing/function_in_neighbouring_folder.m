doubled(4)
