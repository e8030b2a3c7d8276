import pytest

import mbsum
from streams import records

NEWS = [
    "Ferry Marigold has run aground off Skerry Point with 85 passengers on board",
    "Power is out in 4,000 homes in Tolby after a fire at the substation",
    "Mayor Ilse Brandt resigns after the audit of the harbour fund",
    "Tolby primary school will stay shut until Monday because of a gas leak",
    "Police arrest two men over the theft of the cathedral bell",
    "Power has been restored to all homes in Tolby after the substation fire",
]


@pytest.fixture
def posts():
    """Each piece of news from four accounts. Those of one have the ids p0 to p3, and so on."""
    texts = [text for text in NEWS for _ in range(4)]
    return records(*({"text": text, "author": f"reporter{n}"} for n, text in enumerate(texts)))


@pytest.fixture
def run(chat, posts):
    def with_the_model(given=None, **options):
        quick = {"config": "llm", "detector": "none", "ranker": "user"}
        return mbsum.run(posts if given is None else given, **quick | options)

    return with_the_model


@pytest.fixture
def choosing(chat):
    """Has the model choose the posts with these words, in this order."""

    def choose(*words):
        chat.choose = lambda posts: [n for word in words for n in posts if word in posts[n]]

    return choose


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr("openai._base_client.INITIAL_RETRY_DELAY", 0.001)
