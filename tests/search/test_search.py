import itertools
import json
import math
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isoproof.algebra import cas
from isoproof.gen.search.run import Search
from isoproof.gen.search.sieve import Sieve
from isoproof.gen.search.space import read_space
from isoproof.gen.search.workers import Workers, local_workers
from isoproof.params.primality import fault
from isoproof.support.errors import InputError, InternalError

# Written by the first release. Every later one must open it, so never write it again.
FORMAT_1 = Path(__file__).parent / "data" / "checkpoint-format-1.json"
CHECKPOINTED = read_space("2^4*3^3*f-1", ["f=1..100"], congruences=["2,3 mod 5"])


def finished(search):
    with ThreadPoolExecutor(1) as executor:
        search.run(Workers(executor.submit, lambda: 1))
    assert all(fault(hit.p, hit.certificate) is None for hit in search.hits)
    return [hit.p for hit in search.hits]


def found(form, *ranges, limit=None, **filters):
    return finished(Search(read_space(form, ranges, **filters), limit))


def primes_among(numbers):
    return [n for n in dict.fromkeys(numbers) if n > 3 and cas.ZZ(n).is_pseudoprime()]


@given(st.integers(-(2**70), 2**70), st.integers(-(2**70), 2**70), st.integers(0, 2**70))
def test_the_sieve_keeps_exactly_the_terms_with_no_small_factor(first, step, start):
    terms = [first + step * k for k in range(start, start + 300)]
    survivors = Sieve(first, step, 1024).survivors(start, 300)
    small = int(cas.prod(cas.prime_range(1024)))
    if min(terms) > max(1024, math.gcd(first, step)) and math.gcd(first, step) < 1024:
        assert survivors == [k for k, n in enumerate(terms) if math.gcd(n, small) == 1]
    assert set(primes_among(terms)) <= {terms[k] for k in survivors}


@given(st.integers(-3000, 3000), st.integers(-12, 12), st.integers(1, 3), st.integers(1, 700))
def test_linear_forms_agree_with_a_loop(first, factor, step, last):
    expected = primes_among(first + factor * f for f in range(-5, last + 1, step))
    assert found(f"({first})+({factor})*f", f"f=-5..{last}:{step}") == expected


@pytest.mark.parametrize(
    ("form", "ranges", "numbers"),
    [
        ("f", ["f=0..70000"], range(70001)),
        (
            "2^a*3^b+1",
            ["a=0..40", "b=0..30"],
            (2**a * 3**b + 1 for a in range(41) for b in range(31)),
        ),
        (
            "2^a*3^b+1",
            ["b=0..9", "a=0..9"],
            (2**a * 3**b + 1 for b in range(10) for a in range(10)),
        ),
        (
            "f*2^e-1",
            ["e=60..64", "f=1..300"],
            (f * 2**e - 1 for e in range(60, 65) for f in range(1, 301)),
        ),
        ("4*P(17)*f-1", ["f=1..400"], (4 * 255255 * f - 1 for f in range(1, 401))),
        ("f/3+2^e", ["e=-1..2", "f=1..300"], (f + 2**e for e in range(3) for f in range(1, 101))),
        ("2^90+f", ["f=10^20..10^20+999"], range(2**90 + 10**20, 2**90 + 10**20 + 1000)),
        ("6*k+s", ["k=1..50", "s=-1..1:2"], (6 * k + s for k in range(1, 51) for s in (-1, 1))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_forms_agree_with_nested_loops(form, ranges, numbers):
    assert found(form, *ranges) == primes_among(numbers)


@pytest.mark.parametrize(
    ("filters", "wanted"),
    [
        ({"bits": "62"}, lambda p: p.bit_length() == 62),
        ({"bits": "60..63"}, lambda p: 60 <= p.bit_length() <= 63),
        ({"bits": "..61"}, lambda p: p.bit_length() <= 61),
        ({"spare": "2"}, lambda p: p.bit_length() not in (63, 64)),
        ({"spare": "0..1"}, lambda p: p.bit_length() in (63, 64)),
        ({"congruences": ["p ≡ 2,3 mod 5", "-1mod3"]}, lambda p: p % 15 in (2, 8)),
        ({"field": "OEF_x2+3"}, lambda p: p % 3 == 2),
    ],
)
def test_filters(filters, wanted):
    expected = [p for p in primes_among(f * 2**54 - 1 for f in range(1, 2001)) if wanted(p)]
    assert found("f*2^54-1", "f=1..2000", **filters) == expected != []


def test_a_bit_length_skips_the_rest_of_a_huge_range():
    first = primes_among(f * 2**200 - 1 for f in range(2**55 + 1, 2**55 + 500))[0]
    assert found("f*2^200-1", "f=1..10^30", bits="256", limit=1) == [first]
    assert found("f", "f=1..10^30", bits="5") == [17, 19, 23, 29, 31]


def test_balanced_primes_answer_nanjos_question():
    primes = found("2^a*3^b+1", "a=240..275", "b=150..175", balance=5, field="EFN_x2-x-1")
    exponents = itertools.product(range(240, 276), range(150, 176))
    near = (2**a * 3**b + 1 for a, b in exponents if abs(a - b * math.log2(3)) <= 5)
    assert primes == [p for p in primes_among(near) if p % 5 in (2, 3)]
    assert 2**268 * 3**168 + 1 in primes


def test_a_prime_that_n_plus_or_minus_1_cannot_prove_is_called_probable():
    search = Search(read_space("2^255-k", ["k=1..20"]))
    assert finished(search) == [2**255 - 19]
    assert search.describe(search.hits[0])["primality"]["status"] == "probable"


def test_a_checkpoint_of_the_first_release_still_resumes(tmp_path):
    search = Search(CHECKPOINTED, file=Path(shutil.copy(FORMAT_1, tmp_path)))
    assert search.done == 50
    assert finished(search) == [p for p in primes_among(range(431, 43200, 432)) if p % 5 in (2, 3)]


def test_a_checkpoint_serves_a_larger_limit(tmp_path):
    space, file = read_space("2^300*f+1", ["f=1..10^6"]), tmp_path / "state.json"
    first = finished(Search(space, 2, file))
    assert Search(space, 2, file).is_complete
    assert finished(Search(space, 5, file))[:2] == first


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "newer isoproof"),
        ({"kind": "notes"}, "not a checkpoint"),
        ({"search": CHECKPOINTED.identity() | {"form": "f"}}, "differs in its form"),
        ({"done": 50}, "done must be a string"),
        ({"done": "0x65"}, "out of range"),
        ({"primes": ["0x1", "0x1"]}, "out of order"),
        ({"primes": ["0x2"]}, "does not find"),
    ],
)
def test_another_file_is_refused_and_left_alone(tmp_path, change, cause):
    file, text = tmp_path / "state.json", json.dumps(json.loads(FORMAT_1.read_text()) | change)
    file.write_text(text)
    with pytest.raises(InputError, match=cause):
        Search(CHECKPOINTED, file=file)
    assert file.read_text() == text


@pytest.mark.parametrize(
    ("form", "ranges", "filters", "cause"),
    [
        ("f", ["f=1..9", "g=1..9"], {}, "unknown variable 'g'"),
        ("f", ["f=1..9", "f=2..3"], {}, "two ranges"),
        ("f", ["f=1..9:0"], {}, "step"),
        ("f", ["f=1...9"], {}, "cannot read the range"),
        ("f", ["1..9"], {}, "cannot read the range"),
        ("7", [], {}, "variables"),
        ("2^e-1", ["e=1..20000"], {}, "16,384 bits"),
        ("f", ["f=1..9"], {"bits": "9..8"}, "empty"),
        ("f", ["f=1..9"], {"spare": "64"}, "within 0..63"),
        ("f", ["f=1..9"], {"congruences": ["3"]}, "cannot read the congruence"),
        ("f", ["f=1..9"], {"congruences": ["3 mod 0"]}, "modulus"),
        ("f", ["f=1..9"], {"balance": math.nan}, "balance"),
    ],
)
def test_refusals(form, ranges, filters, cause):
    with pytest.raises(InputError, match=cause):
        read_space(form, ranges, **filters)


@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_a_dead_process_is_reported(monkeypatch):
    monkeypatch.setattr("isoproof.gen.search.scan.examine", lambda *_: os._exit(1))
    with local_workers(1) as workers, pytest.raises(InternalError, match="exited with status 1"):
        Search(CHECKPOINTED).run(workers)
