"""Words in scripts that are written without spaces, learnt from the stream itself.

Neighbouring characters join where they go together more than either does with its other neighbour.
That needs no dictionary, and finds the names that no dictionary has.
"""

import polars as pl

SOUTHEAST_ASIAN = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_ROUNDS = 3
_LONGEST_HAN_WORD = 2  # Longer words are mostly compounds, whose parts match more posts.
_LONGEST_WORD = 9
_WEAKEST_BOND = 0.02
_PARTICLES = "[的了]"  # They follow almost any word, and are hardly ever part of one.


def spaced(runs: pl.Series) -> pl.Series:
    """These distinct runs of characters, with spaces between their words."""
    run, piece, pair, bond = pl.col("run"), pl.col("piece"), pl.col("pair"), pl.col("bond")
    pieces = (
        runs.str.extract_all(r".\p{M}*").to_frame("piece").with_row_index("run").explode("piece")
    )
    longest = (
        pl.when(piece.str.contains(r"\p{Han}")).then(_LONGEST_HAN_WORD).otherwise(_LONGEST_WORD)
    )
    for _ in range(_ROUNDS):
        counted = pieces.with_columns(
            pair=pl.when(run == run.shift(-1)).then(piece + piece.shift(-1)),
            uses=pl.len().over(piece),
        ).with_columns(together=pl.len().over(pair))
        dice = 2 * pl.col("together") / (pl.col("uses") + pl.col("uses").shift(-1))
        may_join = (pair.str.len_chars() <= longest) & (dice >= _WEAKEST_BOND)
        may_join &= ~pair.str.contains(_PARTICLES)
        # Dice's coefficient alone is highest for two rare characters that met once.
        bonds = counted.with_columns(
            bond=pl.when(may_join).then(dice * pl.col("together").log1p()).otherwise(0)
        )
        joins = (bond > bond.shift(1, fill_value=0)) & (bond >= bond.shift(-1, fill_value=0))
        pieces = (
            bonds.with_columns(piece=pl.when(joins).then(pair).otherwise(piece))
            .filter(~joins.shift(1, fill_value=False))
            .select(run, piece)
        )
    return pieces.group_by(run, maintain_order=True).agg(piece.str.join(" "))["piece"]
