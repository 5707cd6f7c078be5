"""What the card says of each quantity and step."""

from nnviz.i18n import N_

WORDS = {
    "vectors": (
        N_("A word’s vector."),
        N_("It is the same in every sentence. Drag a number, or click it and type."),
    ),
    **dict.fromkeys(
        ("query", "key", "value", "query_bias", "key_bias", "value_bias"),
        (N_("A parameter."), N_("Training would learn it. The same matrix serves every word.")),
    ),
    "positions": (
        N_("A position’s vector."),
        N_("Sines and cosines of the word’s place, counted from 0, give each place a vector of its own."),
    ),
    "x": (N_("Add the positions."), N_("The same word now has another vector in another place.")),
    "q": (N_("The query."), N_("It says what a word is looking for in the others.")),
    "k": (N_("The key."), N_("It says what a word has to offer. Queries are compared with it.")),
    "v": (N_("The value."), N_("It is what a word hands over to those that attend to it.")),
    "products": (
        N_("The attention scores."),
        N_("A query’s dot product with a key is large when they are long and point the same way."),
    ),
    "scores": (
        N_("Scale the scores."),
        N_("Sums of d terms tend to grow as √d. Dividing by it keeps the softmax from saturating."),
    ),
    "masked": (
        N_("Mask the later words."),
        N_("A model that predicts the next word must not see it. A score of −∞ becomes a weight of 0."),
    ),
    "powers": (
        N_("Softmax: exponentiate."),
        N_("No result is negative, and a higher score gives a larger one."),
    ),
    "totals": (N_("Softmax: add up."), N_("The words will share this total.")),
    "weights": (
        N_("Softmax: the attention weights."),
        N_("Each is a word’s share of the total, so the weights of a row add up to 1."),
    ),
    "output": (
        N_("The weighted sum."),
        N_("Mixing the values by the weights gives the word a new vector, which depends on its sentence."),
    ),
    "everyone": (
        N_("Every word does the same."),
        N_("Each has its own query, and so its own row of weights. None has to wait for another."),
    ),
}
