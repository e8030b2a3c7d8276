"""The default composer: `coverage` chooses by the `merit` of the texts on a `shortlist`."""
