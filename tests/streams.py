"""Small made-up streams."""

from datetime import UTC, datetime, timedelta

import numpy as np

import mbsum

START = datetime(2024, 3, 1, tzinfo=UTC)


def records(*posts):
    """Texts or partial records, given ids and times a minute apart."""
    return [
        {"id": f"p{number}", "time": START + timedelta(minutes=number)}
        | (post if isinstance(post, dict) else {"text": post})
        for number, post in enumerate(posts)
    ]


def corpus_of(*posts):
    return mbsum.Corpus(mbsum.read(records(*posts)))


def planted(seed, episodes=4, size=120, chatter=500, days=20):
    """Bursts with words of their own, amid chatter. Each record carries its true ``episode``."""
    rng = np.random.default_rng(seed)
    common = [f"chat{a}{b}" for a in "bcdfghjklm" for b in "bcdfghjklmnpqrtvwxz"]
    posts = [
        (rng.uniform(0, days * 24), rng.choice(common, 8, replace=False), "background")
        for _ in range(chatter)
    ]
    for number in range(episodes):
        letter = "bcdfghjklmnp"[number]
        own = [f"news{letter}{other}" for other in "bcdfghjk"]
        onset = (number + 0.5) * days * 24 / (episodes + 1)
        for _ in range(size):
            words = [*rng.choice(own, 4, replace=False), *rng.choice(common, 4, replace=False)]
            words += [f"#tag{letter}"] * (rng.random() < 0.3)
            posts.append((onset + rng.gamma(1.5, 4), words, f"episode {number}"))
    return [
        {
            "id": f"p{number}",
            "text": " ".join(words),
            "time": START + timedelta(hours=float(hours)),
            "author": f"account{number}",
            "episode": episode,
        }
        for number, (hours, words, episode) in enumerate(posts)
    ]


def truth_of(corpus, posts):
    """The planted episodes, in the order of the corpus."""
    episode = {post["id"]: post["episode"] for post in posts}
    return [episode[post] for post in corpus.posts["id"]]


def episode_f1(found, truth):
    return mbsum.episode_scores(found.labels, truth)["micro-f1"]
