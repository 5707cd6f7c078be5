"""What all panels stand on. No Qt."""
