"""Training that can be paused, rewound, edited and saved. Read `trainable` first, and then `run`."""
