"""One neuron in the plane: its line, whether a line can separate the points, and how it learns."""
