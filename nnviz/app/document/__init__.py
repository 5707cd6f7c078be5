"""The lesson: its value, its file, the store that changes it and the player that moves it."""
