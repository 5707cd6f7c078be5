"""The transformer: `attention`, `layers`, `block` and `network`, each rule beside its gradient."""
