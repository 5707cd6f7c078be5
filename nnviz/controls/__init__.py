"""The widgets around a view: the stage, the keyboard, editors and dialogs."""
