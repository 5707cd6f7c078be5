"""What the panels share that train a network on points or on a table."""
