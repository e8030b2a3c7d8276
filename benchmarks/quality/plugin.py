"""A plugin file: stages that each lack one part of the editor's, and a measure for death tolls."""

import re
from dataclasses import replace

import mbsum

_DEATH = (
    r"(?:dead|deaths?|die[ds]?|kill\w*|toll|fatalit\w+|lives|bodies"
    r"|muert\w+|fallecid\w+|mort[ieo]|vittime|v[ií]ctimas|patay)"
)
_SPELT = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "sei": 6, "sette": 7}
_NUMBER = rf"(?<![\w.,:#])(\d{{1,3}}(?:,\d{{3}})*|{'|'.join(_SPELT)})(?![\w]|[.,:]\d)"
_TOLL = re.compile(
    rf"{_NUMBER}\W+(?:[^\W\d]+\s+){{0,3}}{_DEATH}\b|\b{_DEATH}\W+(?:[^\W\d]+\W+){{0,7}}{_NUMBER}"
)
_MOST_TOLLS = 4


class WithoutMoments:
    def describe(self, corpus, labels):
        found = mbsum.Corpus(corpus.posts).describer.describe(corpus, labels)
        return replace(found, moments=replace(found.moments, salience=0 * found.moments.salience))


class WithoutPairs:
    def relate(self, pairs):
        return [[0.25, 0, 0, 0.75]] * len(pairs)


class Tolls:
    needs = ("tolls.csv",)

    def score(self, entries, topic):
        [[least, most]] = topic.table("tolls.csv", "least", "most")
        found = (_TOLL.search(e.text.lower()) for e in sorted(entries, key=lambda e: e.time))
        spelt = [match[1] or match[2] for match in found if match]
        tolls = [_SPELT.get(toll) or int(toll.replace(",", "")) for toll in spelt]
        is_brief = 0 < len(set(tolls)) == len(tolls) <= _MOST_TOLLS
        return float(is_brief and int(least) <= tolls[-1] <= int(most))


@mbsum.hookimpl
def mbsum_measures():
    return [mbsum.Stage("tolls", "Whether the last of a few death tolls is right", Tolls)]


@mbsum.hookimpl
def mbsum_describers():
    return [mbsum.Stage("no-moments", "For an ablation", WithoutMoments)]


@mbsum.hookimpl
def mbsum_judges():
    return [mbsum.Stage("no-pairs", "For an ablation", WithoutPairs)]
