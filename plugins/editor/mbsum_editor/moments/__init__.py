"""What each episode is about and how much it matters, worked out from any detector's labels.

A *surge* is a stretch in which one term is used far more than usual. A *moment* is a group of
surges that belong together: something happening. An episode's *burst* is the stretch in which its
own posts rise most, whatever their words. `describing` puts them together.
"""
