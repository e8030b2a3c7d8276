"""A logistic regression on a text's words, its make-up and its account's habits."""

import numpy as np
from scipy import sparse
from scipy.special import expit, softmax

from mbsum import Corpus, Ints, Kinds, PostKind, Sparse, TokenKind, Tokens, read_only
from mbsum_editor.kinds.habits import habits
from mbsum_editor.model import weights_for
from mbsum_editor.words.bags import Bags, Design, compacted, table_rows

_SIGNS = ("!", r"\p{Extended_Pictographic}")
"""What tokens leave out."""


def classify(corpus: Corpus) -> Kinds:
    weights = np.hstack([weights_for(corpus, part) for part in ("kinds", "news")])
    outputs = design(corpus).times(weights)
    kinds, news = softmax(outputs[:, : len(PostKind)], axis=1), expit(outputs[:, len(PostKind)])
    return Kinds(read_only(kinds), read_only(news))


def design(corpus: Corpus, texts: Ints | None = None) -> Design:
    """Of these texts, or of all."""
    chosen = slice(None) if texts is None else texts
    tokens = corpus.tokens if texts is None else compacted(corpus.tokens, texts)[0]
    bags, uses = word_bags(tokens), _uses(tokens)
    is_unknown = tokens.are(TokenKind.WORD) & (bags.rows < 0)
    is_cashtag = tokens.vocabulary.str.contains(r"^\$\D").to_numpy()
    classes = np.column_stack([*(tokens.are(kind) for kind in TokenKind), is_unknown, is_cashtag])
    counts = uses @ classes.astype(np.float32)
    size = (tokens.lengths + 1).astype(np.float32)[:, None]
    is_reply = corpus.is_reply[corpus.leads][chosen]
    posts = corpus.posts["text"].gather(corpus.leads[chosen])
    signs = [np.log1p(posts.str.count_matches(sign).to_numpy()) for sign in _SIGNS]
    numbers = [
        *signs,
        np.log1p(counts),
        3 * counts / size,
        np.log(size),
        is_reply,
        habits(corpus)[chosen],
    ]
    return Design((bags,), np.column_stack(numbers).astype(np.float32))


def word_bags(tokens: Tokens) -> Bags:
    """Weighted between a sum, which favours long posts, and a mean, which drowns a cue."""
    uses = _uses(tokens)
    words = uses @ tokens.are(TokenKind.WORD, TokenKind.STOP_WORD).astype(np.float32)
    uses.data[:] = np.repeat((words + 2) ** -0.5, tokens.lengths)
    return Bags(uses, table_rows(tokens))


def _uses(tokens: Tokens) -> Sparse:
    cells = (np.ones(len(tokens.ids), np.float32), tokens.ids, tokens.offsets.astype(np.int32))
    return sparse.csr_array(cells, (len(tokens), len(tokens.vocabulary)))
