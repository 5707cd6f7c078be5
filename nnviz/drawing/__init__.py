"""What views draw with: the canvas, layout, typesetting and themes."""
