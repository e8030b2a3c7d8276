"""Closed classes of words. None is about any topic."""

DENIAL = (
    r"fake|false|hoax|debunk|untrue|myth|rumou?r|denied|correction|unconfirmed|unverified|satire"
    r"|parody|^#(no|not\w*|lies?|wrong|joke)$"
)
"""Matches a hashtag that turns a claim into its denial, a doubt or a joke."""
