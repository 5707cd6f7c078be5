"""What the panels share on screen: the canvas, plots, formulas, controls and themes."""
