"""Doing one job for many items: here, on this machine's cores, or on a Dask cluster.

`workers` decides where. `cores` and `cluster` carry bytes to and from other processes, and `jobs`
packs and opens those bytes, with the plugins and models that the job needs.
"""
