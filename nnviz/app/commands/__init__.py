"""A module for each command, whose `run` takes its options. Only one that draws imports the widgets."""
