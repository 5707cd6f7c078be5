"""What each panel can be set to, and everything that it has to show. No Qt."""
