"""The built-in readers. Each cuts one kind of file into records or rows for `formats`."""
