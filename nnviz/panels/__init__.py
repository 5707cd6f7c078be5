"""A folder for each panel, with its scene (no Qt) and its view. No panel imports another."""
