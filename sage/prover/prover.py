"""Decide whether a subject meets a SPEC: refute over finite fields first, and then prove."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from isoproof.prover import conventions
from isoproof.prover.cases import Failure, Fault, Runner, Trial, describe
from isoproof.prover.domain import Domain, NoInputsError
from isoproof.prover.exceptional import Exceptions
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.proof import Proof, prove
from isoproof.prover.spec import Spec
from isoproof.prover.subject import Subject
from isoproof.support.errors import InputError, TimeLimitError

_UNFINISHED = "not determined within the limits; the identity holds for generic inputs"
# Longer programs are not tried under some two hundred other conventions.
_MAX_STEPS_FOR_HINTS = 2000


def findings(subject: Subject, spec: Spec, hints: bool = True) -> Iterator[Finding]:
    """Yield the finding as it grows: the verdict first, since the rest may take longer."""
    try:
        cases = _cases(subject, spec)
        main = cases.pop("", None)
        # If the assumptions leave only special inputs, the formula must be right on those.
        required, special = ([main], cases) if main else (list(cases.values()), {})
        held = [case.decide(case.spec.variants(), subject.program.run) for case in required]
    except TimeLimitError as error:
        yield Finding(Verdict.UNDECIDED, f"not refuted at any point tried, and {error}")
        return
    for case, outcome in zip(required, held, strict=True):
        if outcome is None:
            yield (finding := case.refutation())
            if hints and finding.verdict is Verdict.REFUTED and (hint := case.hint()):
                yield replace(finding, notes=(f"it would hold {hint}", *finding.notes))
            return
    proved = [(case, *outcome) for case, outcome in zip(required, held, strict=True) if outcome]
    finding = _proved(subject, proved)
    yield replace(finding, exceptional=(_UNFINISHED,))
    sentences, primes = [], set(finding.characteristics)
    try:
        for case, _, proofs in proved:
            sentences += case.exceptions(proofs, primes)
        for words, case in special.items():
            sentences += case.as_exception(words, primes)
    except OverflowError:  # of Singular's exponents
        return
    yield replace(
        finding, characteristics=tuple(sorted(primes)), exceptional=tuple(dict.fromkeys(sentences))
    )


class _Case:
    """One SPEC's valid inputs, with points on each of their components."""

    def __init__(self, subject: Subject, spec: Spec) -> None:
        self.subject, self.spec, self.domain = subject, spec, Domain(spec, subject)
        self.trials = [Trial(self.domain, component) for component in self.domain.components]
        self.suspect = self.trials[0]

    def decide(self, variants: Sequence[Spec], run: Runner) -> tuple[Spec, list[Proof]] | None:
        """Return the variant that the formula meets on every component, and the proofs."""
        for variant in variants:
            failed = next((t for t in self.trials if t.fails(variant, run)), None)
            proofs = []
            for trial in () if failed else self.trials:
                if (proof := prove(self.domain, trial.component, variant, run)) is None:
                    failed = trial
                    break
                proofs.append(proof)
            if not failed and len({proof.constant for proof in proofs}) == 1:
                return variant, proofs
            if variant is variants[0] and failed:
                self.suspect = failed
        return None

    def counterexample(self) -> Failure | None:
        return self.suspect.counterexample(self.subject.program.run)

    def refutation(self) -> Finding:
        failure = self.counterexample()
        if failure is None:
            return Finding(Verdict.UNDECIDED, "the proof fails, but no counterexample was found")
        shown = describe(self.domain, failure)
        always = {
            Fault.WRONG: "is wrong",
            Fault.ALL_ZERO: "is all zeros, as at every point tried,",
            Fault.DIVISION: "divides by zero, as at every point tried,",
        }
        method = f"{failure.result.label} {always[failure.fault]} at a point modulo {shown['p']}"
        return Finding(Verdict.REFUTED, method, counterexample=shown, notes=_notes(self.subject))

    def hint(self) -> str | None:
        """Return another convention under which the formula is proved."""
        if len(self.subject.program.steps) > _MAX_STEPS_FOR_HINTS:
            return None
        with suppress(TimeLimitError):
            for words, spec, run in conventions.conventions(self.subject, self.spec):
                variants = spec.variants() if spec is self.spec else [spec]
                if self.decide(variants, run):
                    return words()
            for text, subject in conventions.shortcuts(self.subject, self.spec):
                with suppress(InputError):
                    if _Case(subject, self.spec).decide(self.spec.variants(), subject.program.run):
                        return text
        return None

    def exceptions(self, proofs: Sequence[Proof], primes: set[int]) -> list[str]:
        """Return where the formula has no value; add to `primes` where that is everywhere."""
        found = [Exceptions(self.domain, proof) for proof in proofs]
        primes.update(*(exceptions.primes for exceptions in found))
        return [sentence for exceptions in found for sentence in exceptions.sentences]

    def as_exception(self, words: str, primes: set[int]) -> list[str]:
        """Return what the formula does on special inputs, on which it need not be right."""
        with suppress(TimeLimitError):
            if outcome := self.decide(self.spec.variants(), self.subject.program.run):
                return [
                    f"if {words}, {sentence}" for sentence in self.exceptions(outcome[1], primes)
                ]
            if failure := self.counterexample():
                what = {
                    Fault.WRONG: "it is silently wrong",
                    Fault.ALL_ZERO: f"{failure.result.label} is (0 : 0)",
                    Fault.DIVISION: "it divides by zero",
                }
                return [f"{what[failure.fault]} when {words} (see {self.spec.name})"]
        return [f"it is not known to be right when {words}"]


def _cases(subject: Subject, spec: Spec) -> dict[str, _Case]:
    """Return the main case under "", and the special ones under their words, unless empty."""
    cases, errors = {}, []
    for words, part in {"": spec, **spec.special()}.items():
        try:
            cases[words] = _Case(subject, part)
        except NoInputsError as error:
            errors.append(error)
    if not cases:
        raise errors[0]
    return cases


def _notes(subject: Subject) -> tuple[str, ...]:
    assumed = [f"assumes {', '.join(subject.assumptions)}"] if subject.assumptions else []
    return *assumed, *subject.notes


def _proved(subject: Subject, proved: Sequence[tuple[_Case, Spec, list[Proof]]]) -> Finding:
    primes, notes = set[int](), []
    for case, variant, proofs in proved:
        primes.update(case.domain.primes, *(proof.primes for proof in proofs))
        notes += [f"valid inputs: {variant.domain}", *filter(None, [variant.remark])]
        if proofs[0].constant is not None:
            notes.append(f"the function is {proofs[0].constant} times the product of monic lines")
    case, variant, (proof, *_) = proved[0]
    results = " and ".join(result.label for result, _ in proof.outputs)
    method = f"exact identity for {results}, against {variant.oracle}"
    if proof.component.basis:
        method += ", modulo the equations of the inputs"
    conditions = [text.removesuffix("!= 0").strip() for text in subject.requirements]
    return Finding(
        Verdict.PROVED,
        method,
        tuple(sorted(primes)),
        (*case.domain.free_parameters(), *conditions),
        notes=tuple(dict.fromkeys([*notes, *_notes(subject)])),
    )
