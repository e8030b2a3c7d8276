"""Configuring and running the stages: on one stream, on groups, on cores or a cluster."""
