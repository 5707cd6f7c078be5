from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from nnviz.app.jobs.work import drained
from nnviz.formats.unigram import reading_unigram

PIECES = ["<s>", "a", "▁", "<unk>", "b", "▁a", "ab", "▁ab", "ba", "ç", "aç", "bab", "xa", "fi", "</s>", "zz"]


def whole_tokenizer():
    scores = [-float(1 + 7 * row % 11) for row in range(len(PIECES))]
    tokenizer = Tokenizer(models.Unigram(list(zip(PIECES, scores, strict=True)), PIECES.index("<unk>")))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.NFKC(), pre_tokenizers.Metaspace()
    tokenizer.add_special_tokens(["<s>", "</s>"])
    tokenizer.post_processor = processors.BertProcessing(("</s>", PIECES.index("</s>")), ("<s>", 0))
    return tokenizer


@settings(max_examples=50)
@given(st.lists(st.sampled_from([*"abab xzçﬁ😀", "c\u0327", "</s>"]), max_size=14).map("".join))
def test_it_divides_a_text_as_the_whole_vocabulary_does(text):
    whole = whole_tokenizer()
    right = whole.encode(text)
    found = drained(reading_unigram(whole.to_str().encode())).encode(text)
    assert found == (right.ids, right.tokens, right.offsets)
