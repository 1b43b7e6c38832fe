"""The data half of the urban suite: regions, their labels and their pictures."""
