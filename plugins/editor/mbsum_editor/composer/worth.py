"""How likely an editor is to list a candidate's news, and to choose its wording."""

import numpy as np
from scipy.special import logit

from mbsum import (
    LINK_PATTERN,
    Claims,
    Corpus,
    Floats,
    TokenKind,
    group_sizes,
    max_by,
    rank_within,
    sum_by,
)
from mbsum_editor.claims.comparing import Features, Texts
from mbsum_editor.kinds.classifier import design
from mbsum_editor.model import weights_for

_CUT = rf"(?:…|\.\.\.)\s*(?:{LINK_PATTERN}\s*|#\w+\s*)*$"


def news_odds(corpus: Corpus) -> Floats:
    odds: Floats = logit(np.clip(corpus.kinds.news, 1e-4, 1 - 1e-4))
    return odds


def worth_features(corpus: Corpus, claims: Claims) -> Features:
    texts, rows = claims.texts, corpus.leads[claims.texts]
    weights = np.hstack([weights_for(corpus, part) for part in ("informs", "developments")])
    informs, develops = design(corpus, texts).times(weights).T
    news, posts, tokens = corpus.kinds.news[texts], corpus.posts, corpus.tokens.take(texts)

    # An account that says one thing many times is one voice.
    shares = 1 / group_sizes(claims.claim_of, corpus.voices[rows])
    backing = np.sqrt(corpus.copies[texts]) * shares
    support = claims.likeness @ backing
    is_outdated = claims.superseded_by >= 0
    follows_up = sum_by(
        claims.superseded_by[is_outdated], backing[is_outdated], claims.facts.shape[1]
    )
    return {
        "news": news_odds(corpus)[texts],
        "informs": informs,
        "develops": develops,
        "news of its like": logit(
            np.clip(claims.likeness @ (news * backing) / support, 0.01, 0.99)
        ),
        "support": np.log(support),
        "claim's support": np.log(sum_by(claims.claim_of, backing)[claims.claim_of]),
        "typical wording": np.log(support / max_by(claims.claim_of, support)[claims.claim_of]),
        "later wording": np.log1p(rank_within(claims.claim_of, -texts)),
        "copies": np.log(corpus.copies[texts]),
        "on topic": np.log(Texts(corpus, texts).on_topic + 0.03),
        "superseded": is_outdated * 1.0,
        "last word": np.log1p(claims.facts @ follows_up) * ~is_outdated,
        "gravity": claims.gravity,
        "cut": posts["text"][rows].str.contains(_CUT).to_numpy() * 1.0,
        "repost": posts["original_author"].is_not_null().to_numpy()[rows] * 1.0,
        "tags": np.log1p(tokens.count(tokens.are(TokenKind.HASHTAG))),
        "mentions": np.log1p(tokens.count(tokens.are(TokenKind.MENTION))),
        "foreign": corpus.is_foreign[rows] * 1.0,
        "lateness": (rows + 0.5) / len(corpus),
    }
