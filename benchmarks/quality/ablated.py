"""A plugin file: stages that each lack one part of the editor's."""

from dataclasses import replace

import mbsum


class WithoutMoments:
    def describe(self, corpus, labels):
        found = mbsum.Corpus(corpus.posts).describer.describe(corpus, labels)
        return replace(found, moments=replace(found.moments, salience=0 * found.moments.salience))


class WithoutPairs:
    def relate(self, pairs):
        return [[0.25, 0, 0, 0.75]] * len(pairs)


@mbsum.hookimpl
def mbsum_describers():
    return [mbsum.Stage("no-moments", "For an ablation", WithoutMoments)]


@mbsum.hookimpl
def mbsum_judges():
    return [mbsum.Stage("no-pairs", "For an ablation", WithoutPairs)]
