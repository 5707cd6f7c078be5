"""scikit-learn's MLP as a plain gradient-descent peer."""

import warnings

from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor


def peer_mlp(architecture, recipe, **options):
    """An unfitted MLP that follows the recipe for all its epochs."""
    kind = MLPRegressor if architecture.loss == "squared" else MLPClassifier
    hidden = architecture.activations[0]
    return kind(
        hidden_layer_sizes=architecture.sizes[1:-1],
        activation={"sigmoid": "logistic"}.get(hidden, hidden),
        solver="adam" if recipe.optimizer == "adam" else "sgd",
        momentum=0.0 if recipe.optimizer == "sgd" else 0.9,
        nesterovs_momentum=recipe.optimizer == "nesterov",
        learning_rate_init=recipe.learning_rate,
        batch_size=recipe.batch,
        alpha=recipe.l2 * recipe.batch,  # it divides the penalty by the batch size
        max_iter=recipe.epochs,
        n_iter_no_change=recipe.epochs,
        random_state=0,
        **options,
    )


def fit_quietly(mlp, x, y):
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return mlp.fit(x, y)
