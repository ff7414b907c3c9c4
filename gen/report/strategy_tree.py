"""Draw the tree of a strategy."""

import io

from matplotlib import rc_context
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from isoproof.curves.strategy import Strategy

# A value after so many multiplications and so many steps.
Node = tuple[int, int]
Edge = tuple[Node, Node]


def edges(strategy: Strategy) -> tuple[list[Edge], list[Edge]]:
    """Return the multiplications and the evaluations that a walk does, one edge each."""
    multiplications: list[Edge] = []
    evaluations: list[Edge] = []

    def multiply(node: Node, times: int) -> Node:
        down, steps = node
        multiplications.extend(((down + i, steps), (down + i + 1, steps)) for i in range(times))
        return down + times, steps

    def step(_: Node, held: list[Node]) -> list[Node]:
        images = [(down, steps + 1) for down, steps in held]
        evaluations.extend(zip(held, images, strict=True))
        return images

    strategy.walk((0, 0), multiply, step)
    return multiplications, evaluations


def tree_svg(strategy: Strategy) -> str:
    """Return the tree as SVG, with multiplications going left and evaluations right."""
    figure = Figure(figsize=(9, 5.2))
    axes = figure.add_axes((0, 0, 1, 1))
    styles = (("multiplications", "#1f5fa8"), ("evaluations", "#c4541c"))
    for group, (label, colour) in zip(edges(strategy), styles, strict=True):
        lines = [[(steps - down, -steps - down) for down, steps in edge] for edge in group]
        axes.add_collection(
            LineCollection(lines, colors=colour, linewidths=1, label=f"{len(group)} {label}")
        )
    axes.autoscale()
    axes.set_axis_off()
    axes.legend(loc="upper right", frameon=False)
    text = io.StringIO()
    with rc_context({"svg.hashsalt": "isoproof"}):
        figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()
