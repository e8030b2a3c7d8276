"""How well sleeping-experts finds vital posts: python benchmarks/sleeping_experts.py DATA

Every topic is scored by a model that was trained without it.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

import mbsum
from mbsum import Floats, Topic
from mbsum_sleeping_experts.chains import Chains
from mbsum_sleeping_experts.experts import VITAL

RANKER = "sleeping-experts"


def trained_scores(topic: Topic, others: Sequence[Topic]) -> Floats:
    config = mbsum.Config().updated({"detector": "none", "ranker": RANKER, "composer": "top"})
    model = mbsum.Pipeline(config).train(others)
    return mbsum.run(topic.corpus, config=config, ranker={"model": model}).scores.values


def rankings(topic: Topic, topics: Sequence[Topic]) -> Iterator[tuple[str, Floats]]:
    corpus = topic.corpus
    yield RANKER, trained_scores(topic, [other for other in topics if other is not topic])
    other_set = [other for other in topics if other.folder.parent != topic.folder.parent]
    yield "trained on the other set only", trained_scores(topic, other_set)
    reposts = np.nan_to_num(corpus.posts.numbers("reposts"))
    yield "repost count", reposts
    highest = mbsum.max_by(corpus.text_of, reposts)
    yield "highest repost count among copies", highest[corpus.text_of]
    yield "copies in the input", corpus.copies[corpus.text_of].astype(np.float64)


def vital_auc(topic: Topic, scores: Floats, rows: mbsum.Ints) -> float:
    assert topic.relevance is not None
    judged = rows[topic.relevance[rows] >= 0]
    return float(roc_auc_score(topic.relevance[judged] == VITAL, scores[judged]))


def report_auc(data: Path) -> None:
    topics = mbsum.read_topics([data / "crisis", data / "news"])
    table = pl.DataFrame(
        {
            "set": topic.folder.parent.name,
            "topic": topic.name,
            "ranking": name,
            "posts": vital_auc(topic, scores, np.arange(len(scores))),
            "texts": vital_auc(topic, scores, topic.corpus.leads),
        }
        for topic in topics
        for name, scores in rankings(topic, topics)
    ).sort("set", maintain_order=True)
    print("AUC for vital posts, by topic")
    print(table.pivot("ranking", index=["set", "topic"], values="posts"))
    print("Means over topics, counting every post or each distinct text once")
    print(table.group_by("set", "ranking", maintain_order=True).agg(pl.mean("posts", "texts")))


def report_reply_inference(data: Path) -> None:
    """Hide the reply links of a file that has them, and see how many come back."""
    posts = mbsum.read(data / "streams" / "ottawa-threads")
    true = mbsum.Corpus(posts).links.reply
    found = Chains.of(mbsum.Corpus(mbsum.read(posts.frame.drop("reply_to")))).forest.parent
    replies = true >= 0
    right = (found == true)[replies]
    print(
        f"Of {replies.sum():,} hidden reply links, {right.mean():.0%} were found again, "
        f"{(~right & (found[replies] >= 0)).mean():.0%} got another parent, and the rest none."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="holds crisis, news and streams")
    folder = parser.parse_args().data
    with pl.Config(tbl_rows=-1, tbl_width_chars=200, float_precision=3, fmt_str_lengths=40):
        report_auc(folder)
    report_reply_inference(folder)
