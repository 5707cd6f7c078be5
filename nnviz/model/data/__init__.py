"""What a network learns from: point sets, input features, and the folds of cross-validation."""
