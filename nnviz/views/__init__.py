"""One view per panel: it draws a frame, and turns gestures into edits."""
