"""Montgomery curves: x-only arithmetic, isogenies, strategies and twists."""
