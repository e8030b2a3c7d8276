"""A logistic regression on a text's words, its make-up and its account's habits."""

import numpy as np
from scipy.special import expit, softmax

from mbsum import Corpus, Ints, Kinds, PostKind, TokenKind, Tokens, read_only
from mbsum_editor.skim.bags import Bags, Design, compacted, table_rows
from mbsum_editor.skim.habits import habits
from mbsum_editor.skim.model import shipped_weights

_SIGNS = ("!", r"\p{Extended_Pictographic}")
"""What tokens leave out."""
_AT_ONCE = 60_000


def classify(corpus: Corpus) -> Kinds:
    weights = shipped_weights()
    texts = np.arange(len(corpus.leads))
    blocks = np.array_split(texts, 1 + len(texts) // _AT_ONCE)
    outputs = np.concatenate([design(corpus, block).times(weights) for block in blocks])
    kinds, news = softmax(outputs[:, : len(PostKind)], axis=1), expit(outputs[:, len(PostKind)])
    return Kinds(read_only(kinds), read_only(news))


def design(corpus: Corpus, texts: Ints) -> Design:
    tokens, entries = compacted(corpus.tokens, texts)
    bags = word_bags(tokens, table_rows(corpus)[entries])
    is_unknown = tokens.are(TokenKind.WORD) & (bags.rows < 0)
    is_cashtag = tokens.vocabulary.str.contains(r"^\$\D").to_numpy()
    classes = [*(tokens.are(kind) for kind in TokenKind), is_unknown, is_cashtag]
    counts = np.array([tokens.count(each) for each in classes], np.float32)
    size = (tokens.lengths + 1).astype(np.float32)
    posts = corpus.posts["text"].gather(corpus.leads[texts])
    numbers = [
        *(np.log1p(posts.str.count_matches(sign).to_numpy()) for sign in _SIGNS),
        *np.log1p(counts),
        *(3 * count / size for count in counts),
        np.log(size),
        corpus.is_reply[corpus.leads[texts]],
        *habits(corpus)[texts].T,
    ]
    return Design((bags,), np.array(numbers, np.float32).T)


def word_bags(tokens: Tokens, rows: Ints) -> Bags:
    """Weighted between a sum, which favours long posts, and a mean, which drowns a cue."""
    words = tokens.count(tokens.are(TokenKind.WORD, TokenKind.STOP_WORD)).astype(np.float32)
    return Bags(tokens.matrix(np.repeat((words + 2) ** -0.5, tokens.lengths)), rows)
