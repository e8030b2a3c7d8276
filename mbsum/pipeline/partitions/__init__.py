"""Summarising a stream of any size, holding at most ``max_posts`` of its posts.

A stream that fits is one partition, in memory. A larger one is worked on in parts, by this process,
its cores or a cluster. Each pass gives a small result for each partition, and these merge.

    opening -> splitting -> sampling -> the stages -> tracing

`opening` reads the files, and spills them to disk if they are too many. `splitting` cleans the
records and deals them into the partitions of a `stream`. `sampling` draws the posts that the stages
see, with the help of `rises`, and `tracing` counts each entry's posts in the whole stream.
"""
