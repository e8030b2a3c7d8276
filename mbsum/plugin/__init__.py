"""The plugin system: what a stage is, how it is found, and how it gets its options."""
