"""Tables, texts and word-vector files, in and out. No Qt."""
