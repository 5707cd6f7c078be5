"""The one error that users are meant to read."""


class InputError(ValueError):
    """Input that cannot be used. Its message is one translated line that names the cause."""
