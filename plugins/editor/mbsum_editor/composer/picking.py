"""One step of the default composer: the best candidate, and any later correction of it."""

import numpy as np

from mbsum import Bools, Episodes, Floats, Scores, Selection

_SAME_SUBJECT = 0.2
_GROUP_PENALTY = 2.0
_WEAKEST_CORRECTION = 0.25


class Picker:
    def __init__(
        self, selection: Selection, episodes: Episodes, scores: Scores, quality: Floats
    ) -> None:
        rows = selection.leads
        self._selection, self._episodes = selection, episodes.labels[rows]
        self._groups = np.full(len(rows), -1) if scores.groups is None else scores.groups[rows]
        self._from_group = np.zeros(len(rows))
        self._may_correct = quality >= np.quantile(quality, _WEAKEST_CORRECTION)
        self._is_corrected = np.zeros(len(rows), bool)

    def take_best(self, merit: Floats, reason: str) -> list[int]:
        """Nothing, if the best is a claim whose correction would not fit beside it."""
        selection = self._selection
        # A ranker's group counts for less each time that it is drawn on.
        merit = merit - _GROUP_PENALTY * np.log1p(self._from_group)
        claim = int(np.where(selection.is_open, merit, -np.inf).argmax())
        corrections = self._corrections(claim)
        fits = corrections & (selection.costs <= selection.left - selection.costs[claim])
        if corrections.any() and not fits.any():
            selection.is_open[claim] = False
            return []
        chosen = [claim, int(np.where(fits, merit, -np.inf).argmax())] if fits.any() else [claim]
        for each in chosen:
            selection.take(each, reason if each == claim else "It corrects an earlier entry.")
            self._from_group += (self._groups == self._groups[each]) & (self._groups >= 0)
            if selection.retracts[each] or each != claim:
                self._is_corrected |= self._episodes == self._episodes[each]
        return chosen

    def _corrections(self, claim: int) -> Bools:
        """Later posts that take it back or revise its figure. An episode needs only one."""
        selection = self._selection
        if selection.retracts[claim] or self._is_corrected[claim]:
            return np.zeros(len(self._episodes), bool)
        corrects: Bools = (
            self._may_correct
            & (self._episodes == self._episodes[claim])
            & (selection.leads > selection.leads[claim])
            & (selection.retracts | selection.revise(claim))
            & (selection.cosines(claim) > _SAME_SUBJECT)
        )
        return corrects & ~selection.is_taken
