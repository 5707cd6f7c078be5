"""word2vec: a table lookup, then one of three objectives.

Read `objectives` (the gradients) and `example` (one step, by hand) first. `trainer` runs the same gradients
over a whole text, which `epoch` subsamples, and `batches` and `paths` pack into blocks, in the `steps` that
`plan` sizes.
"""
