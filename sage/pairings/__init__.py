"""Miller steps and loops, cubical ladders and final exponentiations."""
