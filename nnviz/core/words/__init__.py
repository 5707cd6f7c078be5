"""What the panels about words share."""
