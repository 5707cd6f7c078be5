"""Long work in slices, which the window and the command line both run."""
