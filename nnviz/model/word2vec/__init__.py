"""word2vec: a table lookup, then one of three objectives.

Read `objectives` (the gradients) and `example` (one step, by hand) first. `steps` runs the same gradients
over a whole text, which `sampling` thins, and `batches` and `paths` pack into blocks that `plan` sizes.
"""
