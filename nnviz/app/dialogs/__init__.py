"""What any part of the window may put up: a choice of files, and the progress of long work."""
