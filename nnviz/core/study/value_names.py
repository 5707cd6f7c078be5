"""What a teacher calls the values that a challenge's goal can name."""

from nnviz.core.settings import Settings
from nnviz.core.study.cards import setting_name
from nnviz.i18n import N_, _

_KEYS = {  # of a frame's `numbers`
    N_("Accuracy"): ("accuracy",),
    N_("Mean activation"): ("activation_mean",),
    N_("Standard deviation of the activations"): ("activation_std",),
    N_("Activations"): ("activations",),
    N_("Angle"): ("angle",),
    N_("Bias"): ("b", "bias"),
    N_("Baseline"): ("baseline",),
    N_("Beats the baseline"): ("beats_baseline",),
    N_("Biases"): ("biases",),
    N_("Loss of the bigram model"): ("bigram_loss",),
    N_("Code lengths"): ("code_lengths",),
    N_("Codes"): ("codes",),
    N_("Input columns"): ("columns",),
    N_("Converged"): ("converged",),
    N_("Cosine similarity"): ("cosine", "cosines", "similarities"),
    N_("Counts"): ("counts",),
    N_("Errors δ"): ("delta",),
    N_("Derivative"): ("derivative", "slope"),
    N_("Diverged"): ("diverged",),
    N_("Dot product"): ("dot",),
    N_("Entropy"): ("entropy_bits",),
    N_("Epoch"): ("epoch",),
    N_("Gradients of the biases"): ("grad_biases",),
    N_("Gradients of the weights"): ("grad_weights",),
    N_("Gradient"): ("gradient", "gradients"),
    N_("Gradient norm"): ("gradient_norm",),
    N_("Permutation importance"): ("importance",),
    N_("Inputs"): ("input", "inputs", "x"),
    N_("Input vectors"): ("input_vectors",),
    N_("Keys"): ("k",),
    N_("Loss"): ("loss", "losses"),
    N_("Loss after the update"): ("loss_after",),
    N_("Mean code length"): ("mean_code_length",),
    N_("Mean score"): ("mean_score",),
    N_("Mistakes"): ("mistakes",),
    N_("Nearest neighbours"): ("neighbors",),
    N_("Updated biases"): ("new_biases", "next_bias"),
    N_("Updated weights"): ("new_weights", "next_weights", "updated_weights"),
    N_("Next token"): ("next",),
    N_("Output"): ("output", "y"),
    N_("Output vectors"): ("output_vectors",),
    N_("Penalty"): ("penalty",),
    N_("Position"): ("position",),
    N_("Prediction"): ("prediction", "predictions"),
    N_("Probabilities"): ("probabilities", "probability", "word_probabilities"),
    N_("Projection"): ("projection",),
    N_("Queries"): ("q",),
    N_("Scores"): ("scores",),
    N_("Linearly separable"): ("separable",),
    N_("Squared error"): ("squared_error",),
    N_("Standard deviation of the scores"): ("std_score",),
    N_("Steps"): ("step",),
    N_("Sum of the squares"): ("sum_of_squares",),
    N_("Weighted sum"): ("sums", "z"),
    N_("Target"): ("target", "targets"),
    N_("Test accuracy"): ("test_accuracy",),
    N_("Confusion matrix (test)"): ("test_confusion",),
    N_("Test error"): ("test_error",),
    N_("Test loss"): ("test_loss",),
    N_("Test recall"): ("test_recall",),
    N_("Total loss"): ("total_loss",),
    N_("Training accuracy"): ("train_accuracy",),
    N_("Confusion matrix (training)"): ("train_confusion",),
    N_("Training error"): ("train_error",),
    N_("Training loss"): ("train_loss",),
    N_("Training recall"): ("train_recall",),
    N_("Values"): ("v",),
    N_("Validation loss"): ("validation_loss",),
    N_("Weights"): ("w", "weights"),
    N_("Length of w"): ("w_length",),
    N_("Length of x"): ("x_length",),
}
_NAMES = {key: name for name, keys in _KEYS.items() for key in keys}


def value_name(kind: type[Settings], path: str) -> str:
    """By the first key of the path that has one. A rarely wanted value has none."""
    keys = path.split(".")
    if keys[0] == "settings" and len(keys) > 1:
        return "" if (name := setting_name(kind, keys[1])) == keys[1] else name
    return next((_(_NAMES[key]) for key in keys if key in _NAMES), "")
