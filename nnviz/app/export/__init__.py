"""Figures, animations and handouts, for the menu and the command line alike."""
