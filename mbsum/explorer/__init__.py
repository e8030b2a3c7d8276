"""The local web app of ``mbsum explore``. The server renders the HTML, and scripts place it."""
