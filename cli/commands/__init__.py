"""One module for each command. A module imports Sage only when its command runs."""
