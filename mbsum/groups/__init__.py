"""A summary for each group of posts: ``--group-by``."""
