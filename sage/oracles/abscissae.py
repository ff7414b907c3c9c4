"""See `x_line`."""

from isoproof.oracles.x_line import *  # noqa: F403
from isoproof.oracles.x_line import y_product

ordinate_product = y_product
