"""A plugin file: describers that each lack one part of the editor's."""

from dataclasses import replace

import numpy as np
from scipy import sparse

import mbsum


class WithoutKinds:
    def classify(self, corpus):
        reports = np.zeros((len(corpus.leads), len(mbsum.PostKind)))
        reports[:, mbsum.PostKind.REPORT] = 1
        return mbsum.Kinds(reports, np.full(len(reports), 0.5))


class WithoutMoments:
    def describe(self, corpus, labels):
        found = mbsum.Corpus(corpus.posts).describer.describe(corpus, labels)
        return replace(found, moments=replace(found.moments, salience=0 * found.moments.salience))


class WithoutClaims:
    """Every text is its own claim, and is as like another as their cosine says."""

    def find_claims(self, corpus, texts):
        own, vectors = np.arange(len(texts)), corpus.tfidf[texts]
        likeness = (
            sparse.csr_array(vectors @ vectors.T)
            .minimum(1)
            .maximum(mbsum.membership(own, len(own)))
        )
        return mbsum.Claims(
            texts, own, mbsum.membership(own, len(own)), own * 0 - 1, own * 0.0, likeness
        )


@mbsum.hookimpl
def mbsum_describers():
    stages = {"no-kinds": WithoutKinds, "no-moments": WithoutMoments, "no-claims": WithoutClaims}
    return [mbsum.Stage(name, "For an ablation", stage) for name, stage in stages.items()]
