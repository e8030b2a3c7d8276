"""Everyday talk to hide made-up news in."""

from datetime import timedelta

import numpy as np

from streams import START

_PARTS = [
    ["Craving", "Dreaming of", "So ready for", "Could murder", "Love", "Who else wants"],
    ["warm", "spicy", "crispy", "decent", "giant", "sticky"],
    ["waffles", "curry", "dumplings", "soup", "pizza", "pancakes", "ramen"],
    ["on Quay Street", "down the high street", "by the river", "in Ardle", "at the station"],
    ["tonight", "right now", "tomorrow", "lol", "all day"],
]


def amid_chatter(*news, chatter=400, hours=96):
    """Each piece of news is its hour, its number of posts, and its wordings."""
    rng = np.random.default_rng(0)
    posts = [(rng.uniform(0, hours), " ".join(map(rng.choice, _PARTS))) for _ in range(chatter)]
    for hour, count, *wordings in news:
        posts += [(hour + n / 60, wordings[n % len(wordings)]) for n in range(count)]
    return [
        {"id": f"p{n}", "author": f"a{n}", "time": START + timedelta(hours=at), "text": text}
        for n, (at, text) in enumerate(posts)
    ]
