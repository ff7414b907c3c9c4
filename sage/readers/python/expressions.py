"""The value of each kind of expression, with its parts computed in Python's order."""

import abc
import ast
import operator
from collections.abc import Iterator, Sequence
from fractions import Fraction

from isoproof.readers.operations import OPERATIONS, TESTS
from isoproof.readers.python.arithmetic import OPERATORS
from isoproof.readers.python.library import Library
from isoproof.readers.python.objects import class_of
from isoproof.readers.python.source import Definition, Names, bound_by
from isoproof.readers.python.values import Dict, Function, Lazy, Scope, Unknown, Value
from isoproof.readers.trace import arity, bounded

_ORDERS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}


class Expressions(Library):
    """The part of a machine that evaluates."""

    @abc.abstractmethod
    def assign(self, target: ast.expr, value: Value) -> None:
        """Give a name, an attribute, an item or several of those a value."""

    def evaluate(self, node: ast.expr) -> Value:
        outer, self.node = self.node, node
        self.step()
        value = self._value(node)
        self.node = outer
        return value

    def holds(self, node: ast.expr) -> bool:
        value = self.evaluate(node)
        outer, self.node = self.node, node
        truth = self.truth(value, node)
        self.node = outer
        return truth

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Name(name):
                return self.load(name)
            case ast.Constant(value):
                if value is None or isinstance(value, int | str):
                    return bounded(value, self.here) if isinstance(value, int) else value
                return Unknown(f"{value!r} is not exact; write a quotient of integers")
            case ast.BinOp():
                return self._chain(node)
            case ast.UnaryOp(ast.Not(), operand):
                return not self.holds(operand)
            case ast.UnaryOp(op, operand):
                return self._unary(op, self.evaluate(operand))
            case ast.BoolOp(op, [*first, last]):
                for operand in first:
                    if self.truth(value := self.evaluate(operand), operand) == isinstance(
                        op, ast.Or
                    ):
                        return value
                return self.evaluate(last)
            case ast.Compare():
                return self._compare(node)
            case ast.IfExp(test, body, orelse):
                return self.evaluate(body if self.holds(test) else orelse)
            case ast.Tuple(items):
                return tuple(self._spread(items))
            case ast.List(items):
                return self.new_list(self._spread(items))
            case ast.Dict(keys, values) if None not in keys:
                pairs = ((k, v) for k, v in zip(keys, values, strict=True) if k is not None)
                return self.new(
                    Dict({self.key(self.evaluate(k)): self.evaluate(v) for k, v in pairs})
                )
            case ast.Attribute(whole, name):
                return self.attribute(self.evaluate(whole), name)
            case ast.Subscript(whole, key):
                return self.item(self.evaluate(whole), self.evaluate(key))
            case ast.Slice(lower, upper, step):
                ends = [part and self.evaluate(part) for part in (lower, upper, step)]
                ends = [None if end is None else self.integer(end) for end in ends]
                if ends[2] == 0:
                    raise self.error("a slice has the step 0")
                return slice(*ends)
            case ast.Call():
                return self._call(node)
            case ast.Lambda():
                return self.function(node, "the lambda")
            case ast.ListComp():
                return self.new_list(self.values(self._comprehension(node)))
            case ast.GeneratorExp():
                return self._comprehension(node)
            case ast.JoinedStr(parts):
                for part in parts:
                    self.shown(self.evaluate(part))
                return Unknown("a formatted string is not read")
            case ast.FormattedValue(value, _, None):
                return self.evaluate(value)
        raise self.error(f"`{ast.unparse(node)[:40]}` is not read")

    def _chain(self, node: ast.BinOp) -> Value:
        """Return a + b + c + …, in a loop, since a long sum is a deep tree."""
        chain = [node]
        while isinstance(chain[-1].left, ast.BinOp):
            chain.append(chain[-1].left)
        value = self.evaluate(chain[-1].left)
        for link in reversed(chain):
            value = self.operate(OPERATORS[type(link.op)], value, self.evaluate(link.right))
        return value

    def _unary(self, op: ast.unaryop, value: Value) -> Value:
        name = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}[type(op)]
        if method := self.special(value, name):
            return self.call(method, [], {})
        number = self.scalar(value)
        if name == "pos":
            return number
        if isinstance(number, int | Fraction):
            if name == "invert":
                raise self.error("`~` of an integer differs between Python and Sage")
            return -number
        if name == "invert":
            return self.by_name("~", "inv", [number])
        return self.trace.apply("neg", [number], self.here)

    def _compare(self, node: ast.Compare) -> bool:
        written, left = node.left, self.evaluate(node.left)
        for op, other in zip(node.ops, node.comparators, strict=True):
            right = self.evaluate(other)
            if isinstance(op, ast.Eq | ast.NotEq):
                if isinstance(op, ast.NotEq) and self.special(left, "ne"):
                    raise self.error("__ne__ is not read")
                texts = ast.unparse(written), ast.unparse(other)
                holds = self.equal(left, right, texts) == isinstance(op, ast.Eq)
            elif isinstance(op, ast.Is | ast.IsNot):
                holds = self.identical(left, right) == isinstance(op, ast.Is)
            elif isinstance(op, ast.In | ast.NotIn):
                if isinstance(right, str) or class_of(right):
                    raise self.error("`in` is read only for lists and tuples")
                texts = ast.unparse(written), f"an item of {ast.unparse(other)}"
                found = any(self.equal(left, each, texts) for each in self.iterate(right))
                holds = found == isinstance(op, ast.In)
            else:
                holds = _ORDERS[type(op)](self.integer(left), self.integer(right))
            if not holds:
                return False
            written, left = other, right
        return True

    def _spread(self, nodes: Sequence[ast.expr]) -> list[Value]:
        values = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                values += self.values(self.evaluate(node.value))
            else:
                values.append(self.evaluate(node))
        return values

    def _call(self, node: ast.Call) -> Value:
        if isinstance(node.func, ast.Attribute):
            receiver, name = self.evaluate(node.func.value), node.func.attr
            if (stated := self.trace.options.operations.get(name)) and not node.keywords:
                given = self._spread(node.args)
                takes_receiver = stated in (*OPERATIONS, *TESTS) and len(given) < arity(stated)
                return self.by_name(name, stated, [receiver, *given] if takes_receiver else given)
            if self.is_built_in(receiver, name) and not node.keywords:
                return self.call_method(receiver, name, self._spread(node.args))
            function = self.attribute(receiver, name)
        else:
            function = self.evaluate(node.func)
        if node.keywords and any(isinstance(given, ast.Starred) for given in node.args):
            raise self.error("a call with both * and keywords is not read")
        arguments, named = self._spread(node.args), {}
        for keyword in node.keywords:
            if keyword.arg is None or keyword.arg in named:
                raise self.error("** in a call, or a repeated keyword, is not read")
            named[keyword.arg] = self.evaluate(keyword.value)
        return self.call(function, arguments, named)

    def function(self, node: Definition, name: str) -> Function:
        """Return a function, whose defaults are computed now and shared by all its calls."""
        positional = [*node.args.posonlyargs, *node.args.args]
        pairs = [
            *zip(
                positional[len(positional) - len(node.args.defaults) :],
                node.args.defaults,
                strict=True,
            ),
            *zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True),
        ]
        defaults = {given.arg: self.evaluate(value) for given, value in pairs if value is not None}
        return Function(node, self.scope, defaults, name)

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp) -> Lazy:
        local = frozenset(bound_by(clause.target for clause in node.generators))
        captured = self.source.captured_within(node)
        scope = self.new(Scope(names=Names(local, frozenset(), False, captured), outer=self.scope))

        def loop(depth: int, values: Iterator[Value]) -> Iterator[Value]:
            clause = node.generators[depth]
            for value in values:
                self.step()
                self.assign(clause.target, value)
                if not all(map(self.holds, clause.ifs)):
                    continue
                if depth + 1 == len(node.generators):
                    yield self.evaluate(node.elt)
                else:
                    inner = self.evaluate(node.generators[depth + 1].iter)
                    yield from loop(depth + 1, self.iterate(inner))

        def in_scope(values: Iterator[Value]) -> Iterator[Value]:
            while True:
                outer, self.scope = self.scope, scope
                try:
                    found = next(values)
                except StopIteration:
                    return
                finally:
                    self.scope = outer
                yield found

        first = self.iterate(self.evaluate(node.generators[0].iter))
        return Lazy(in_scope(loop(0, first)), self.loading)
