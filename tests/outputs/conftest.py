import pytest

import mbsum
from streams import records

MARKUP = '<script>document.title="ran"</script><img src=//host.invalid/a onerror=alert(1)>'
CONTROLS = "\x1b]0;title\x07\x9b31m\u202e"


@pytest.fixture(scope="module")
def timeline(sample):
    return mbsum.run(sample.corpus)


@pytest.fixture(scope="module")
def awkward():
    """Every post is an entry, and each could break some format."""
    posts = records(
        {"text": f"Bridge shut {MARKUP}", "author": f'"><b>{MARKUP}', "url": "javascript:alert(1)"},
        {"text": f"Ferry late {CONTROLS} today", "author": f"ann{CONTROLS}", "id": "a\x1b[2Jb"},
        {"text": '=HYPERLINK("x") school closed', "author": "=1+1", "id": "=2+2"},
        {"text": "[storm](javascript:alert(1)) ![x](//host.invalid/b)", "id": "-100200"},
        {"text": "Power cut", "url": 'https://a.example/"onfocus=alert(1) x=")(', "id": "007"},
        {"text": "أُغلق الجسر بسبب العاصفة!\nRoad open", "id": "1234567890123456789"},
        {"text": "Flood " + "w" * 600, "author": "n" * 300},
    )
    every = [post["id"] for post in posts]
    return mbsum.run(posts, detector="none", ranker="user", budget="9posts", pin=every)
