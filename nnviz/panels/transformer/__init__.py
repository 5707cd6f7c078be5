"""Next word: a GPT, trained here or pretrained."""
