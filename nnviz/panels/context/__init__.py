"""Words in context: what a pretrained encoder makes of one word in several sentences."""
