"""Runs one peer: python peers.py NAME TEXTS.json

Each may use every core, and imports only its own library, since it may have its own interpreter.
"""

import json
import pkgutil
import re
import sys
from collections import deque
from functools import partial
from pathlib import Path

_LINK, _TOKEN = re.compile(r"https?://\S+"), re.compile(r"#?\w\w+")
_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")  # sumy drops figures.
_TOPICS = _POSTS = 30


def split(pattern: re.Pattern[str], text: str) -> list[str]:
    return pattern.findall(_LINK.sub(" ", text.lower()))


def hdp(texts: list[str], stop_words: dict[str, None]) -> None:
    """Tokenising and 20 sweeps only."""
    import tomotopy

    model = tomotopy.HDPModel(min_cf=5, initial_k=_TOPICS, seed=0)
    for text in texts:
        if words := [word for word in split(_TOKEN, text) if word not in stop_words]:
            model.add_doc(words)
    model.train(20, workers=0)


def kmeans(texts: list[str], **_: object) -> None:
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectors = TfidfVectorizer(stop_words="english", min_df=2).fit_transform(
        _LINK.sub(" ", text) for text in texts
    )
    KMeans(_TOPICS, n_init=3, random_state=0).fit(vectors)


def bertopic(texts: list[str], **_: object) -> None:
    from bertopic import BERTopic

    BERTopic().fit_transform(texts)


def download(**_: object) -> None:
    """Fetches the model that BERTopic uses, so that no timed run has to."""
    from sentence_transformers import SentenceTransformer

    SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")


def sumy(method: str, texts: list[str], **_: object) -> None:
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.nlp.stemmers import Stemmer
    from sumy.utils import get_stop_words

    class Tokenizer:
        """Stands in for sumy's own, which needs NLTK's data and is slower."""

        to_words = partial(split, _WORD)

    summariser = pkgutil.resolve_name(f"sumy.summarizers.{method}")(Stemmer("english"))
    summariser.stop_words = get_stop_words("english")
    posts = [Sentence(text, Tokenizer) for text in texts]
    summariser(ObjectDocumentModel([Paragraph(posts)]), _POSTS)


def spacy(texts: list[str], **_: object) -> None:
    from spacy import load

    deque(load("en_core_web_sm").pipe(dict.fromkeys(texts)), maxlen=0)


PEERS = {
    "tomotopy HDP": hdp,
    "scikit-learn k-means": kmeans,
    "BERTopic": bertopic,
    "BERTopic download": download,
    "sumy LexRank": partial(sumy, "lex_rank:LexRankSummarizer"),
    "sumy Luhn": partial(sumy, "luhn:LuhnSummarizer"),
    "spaCy": spacy,
}

if __name__ == "__main__":
    _, name, path = sys.argv
    PEERS[name](**json.loads(Path(path).read_text()))
