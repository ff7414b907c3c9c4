"""The figures that Nanjo et al. publish, as transcribed. Ours are compared with them."""

from fractions import Fraction
from typing import NamedTuple, TypeAlias

# The residues of p modulo a number: (1, [0]) is every prime, and (1, []) none.
Condition: TypeAlias = tuple[int, list[int]]

_ALWAYS: Condition = (1, [0])
_NEVER: Condition = (1, [])
_INERT_5: Condition = (5, [2, 3])

# The lemma's own statement is missing from the text; these are from its proof.
LEMMA_1: dict[str, Condition] = {
    "OEF_x2+1": (4, [3]),
    "OEF_x2+2": (12, [5, 7]),
    "OEF_x2-2": (8, [3, 5]),
    "OEF_x2+3": (3, [2]),
    "OEF_x2-3": (12, [5, 7]),
    "OEF_x2+4": (4, [3]),
    "OEF_x2+5": (20, [11, 13, 17, 19]),
    "OEF_x2-5": _INERT_5,
    "AOPF_x2+x+1": (3, [2]),
    "EFN_x2-x+1": (3, [2]),
    "EFN_x2-x-1": _INERT_5,
}

# The product and the square.
TABLE_2 = {
    "OEF_x2+1": ("3m + 5a_p", "2m + 3a_p"),
    "OEF_x2+2": ("3m + 6a_p", "2m + 5a_p"),
    "OEF_x2-2": ("3m + 5a_p", "2m + 5a_p"),
    "OEF_x2+3": ("3m + 5a_p + h_p", "2m + 3a_p + 2h_p"),
    "OEF_x2-3": ("3m + 6a_p", "2m + 5a_p"),
    "OEF_x2+4": ("3m + 5a_p + h_p", "2m + 5a_p + h_p"),
    "OEF_x2+5": ("3m + 6a_p + h_p", "2m + 4a_p + 2h_p"),
    "OEF_x2-5": ("3m + 5a_p + h_p", "2m + 4a_p + 2h_p"),
    "AOPF_x2+x+1": ("3m + 4a_p", "2m + 4a_p"),
    "EFN_x2-x+1": ("3m + 4a_p", "2m + 4a_p"),
    "EFN_x2-x-1": ("3m + 4a_p", "3s + 3a_p"),
}

# By the sign in p = 2^a·3^b·f ± 1.
TABLE_3: dict[int, dict[str, Condition]] = {
    -1: dict.fromkeys(LEMMA_1, _ALWAYS)
    | dict.fromkeys(("OEF_x2-2", "OEF_x2+3"), _NEVER)
    | dict.fromkeys(("OEF_x2-5", "EFN_x2-x-1"), _INERT_5)
    | {"OEF_x2+5": (5, [1, 4])},
    1: dict.fromkeys(LEMMA_1, _NEVER)
    | dict.fromkeys(("OEF_x2+5", "OEF_x2-5", "EFN_x2-x-1"), _INERT_5),
}


class Calls(NamedTuple):
    """The numbers of calls to a big-integer library, or the weight of each kind."""

    mul: int | Fraction
    sqr: int | Fraction
    add: int | Fraction
    long_add: int | Fraction  # of unreduced products
    shift: int | Fraction
    mod: int | Fraction
    copy: int | Fraction


TABLE_4 = {
    "p434": Calls(*map(Fraction, ("5.12", "3.46", "1", "1.14", "1.04", "16.4", "0.63"))),
    "p441+": Calls(*map(Fraction, ("5.13", "3.47", "1", "1.14", "1.04", "16.8", "0.63"))),
}

# By prime and field, the rows (a) to (f): the calls, and their weighted sum.
TABLES_5_AND_6 = {
    ("p434", "OEF_x2+1"): (
        (Calls(27557, 0, 35759, 23820, 216, 20520, 1284), "541567.20"),
        (Calls(30389, 0, 43473, 25453, 0, 23234, 1632), "610146.86"),
        (Calls(20429, 0, 27186, 16841, 216, 15336, 1284), "403525.18"),
        (Calls(23813, 0, 35146, 19806, 0, 18302, 1632), "480828.36"),
        (Calls(6231, 2, 8291, 5251, 0, 4729, 16), "123752.46"),
        (Calls(6271, 0, 8331, 5292, 0, 4757, 16), "124496.28"),
    ),
    ("p434", "OEF_x2-5"): (
        (Calls(27557, 0, 35709, 27092, 13698, 20520, 1284), "559268.56"),
        (Calls(30389, 0, 43403, 29985, 16079, 23234, 1632), "631965.50"),
        (Calls(20429, 0, 27145, 19456, 10458, 15336, 1284), "417116.96"),
        (Calls(23813, 0, 35091, 23501, 12791, 18302, 1632), "498288.30"),
        (Calls(6231, 2, 8278, 6124, 3224, 4729, 16), "128087.64"),
        (Calls(6271, 0, 8318, 6170, 3243, 4757, 16), "128856.92"),
    ),
    ("p434", "AOPF_x2+x+1"): (
        (Calls(27557, 0, 42711, 13052, 216, 20520, 1284), "536243.68"),
        (Calls(30389, 0, 53085, 13148, 0, 23234, 1632), "605731.16"),
        (Calls(20429, 0, 32462, 9045, 216, 15336, 1284), "399913.74"),
        (Calls(23813, 0, 42925, 10156, 0, 18302, 1632), "477606.36"),
        (Calls(6231, 2, 10142, 2755, 0, 4729, 16), "122758.02"),
        (Calls(6271, 0, 10199, 2776, 0, 4757, 16), "123496.04"),
    ),
    ("p434", "EFN_x2-x-1"): (
        (Calls(21113, 9666, 33771, 18770, 216, 20520, 1284), "534273.28"),
        (Calls(21465, 13386, 40582, 21189, 0, 23234, 1632), "603019.58"),
        (Calls(15281, 7722, 25329, 13604, 216, 15336, 1284), "398338.36"),
        (Calls(16533, 10920, 32723, 16718, 0, 18302, 1632), "475394.64"),
        (Calls(4512, 2581, 7749, 4289, 0, 4729, 16), "122235.84"),
        (Calls(4541, 2595, 7787, 4322, 0, 4757, 16), "122967.58"),
    ),
    ("p441+", "OEF_x2-5"): (
        (Calls(27557, 0, 35244, 27557, 13698, 20520, 1284), "567817.23"),
        (Calls(30389, 0, 43000, 30388, 16079, 23234, 1632), "641619.41"),
        (Calls(20429, 0, 26814, 19787, 10458, 15336, 1284), "423501.99"),
        (Calls(23813, 0, 34780, 23812, 12791, 18302, 1632), "505890.77"),
        (Calls(6232, 1, 8181, 6221, 3224, 4729, 16), "130056.81"),
        (Calls(6271, 0, 8223, 6265, 3243, 4757, 16), "130835.73"),
    ),
    ("p441+", "EFN_x2-x-1"): (
        (Calls(21113, 9666, 32028, 20513, 216, 20520, 1284), "543033.09"),
        (Calls(21465, 13386, 38544, 23227, 0, 23234, 1632), "612947.01"),
        (Calls(15281, 7722, 24030, 14903, 216, 15336, 1284), "404884.65"),
        (Calls(16533, 10920, 31145, 18296, 0, 18302, 1632), "483210.89"),
        (Calls(4512, 2581, 7321, 4716, 0, 4729, 16), "124257.15"),
        (Calls(4541, 2595, 7357, 4752, 0, 4757, 16), "125001.94"),
    ),
}
