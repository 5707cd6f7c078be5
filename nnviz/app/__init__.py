"""The application around the panels: window, store, player, lesson files and export."""
