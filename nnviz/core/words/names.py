"""What the panels call word2vec's models and objectives."""

from nnviz.i18n import N_

MODELS = {"skipgram": N_("skip-gram"), "cbow": N_("CBOW")}
OBJECTIVES = {
    "softmax": N_("full softmax"),
    "negative": N_("negative sampling"),
    "hierarchical": N_("hierarchical softmax"),
}
