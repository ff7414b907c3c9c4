"""Statements, and the calls of the file's own functions and classes."""

import ast
from collections.abc import Sequence

from isoproof.readers.python.arithmetic import OPERATORS
from isoproof.readers.python.expressions import Expressions
from isoproof.readers.python.source import parameters_of
from isoproof.readers.python.values import (
    Break,
    Cached,
    Class,
    Continue,
    Field,
    Function,
    Input,
    Instance,
    Method,
    Raised,
    Returned,
    Scope,
    Unknown,
    Value,
)
from isoproof.readers.trace import MAX_CALLS

# Methods that change what an attribute, a call of the class or a subclass means.
_HOOKS = {
    f"__{name}__"
    for name in ("getattr", "getattribute", "setattr", "new", "init_subclass", "get", "set", "del")
} | {"__set_name__"}


class Statements(Expressions):
    """The part of a machine that runs statements."""

    depth = 0
    last_return: ast.expr | None = None  # what the `return` that ended the last call lists

    def run(self, body: Sequence[ast.stmt]) -> None:
        for statement in body:
            outer, self.node = self.node, statement
            self.step()
            self._run(statement)
            self.node = outer

    def run_definitions(self, body: Sequence[ast.stmt]) -> None:
        """Run the body of a class."""
        self.run(body)

    def _run(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign(targets, value):
                result = self.evaluate(value)
                for target in targets:
                    self.assign(target, result)
            case ast.AugAssign():
                self._update(node)
            case ast.AnnAssign(target, annotation, value):
                self._inert(annotation)
                if value is not None:
                    self.assign(target, self.evaluate(value))
            case ast.Expr(value):
                self.discarded = value
                self.evaluate(value)
            case ast.Return(value):
                raise Returned(value and self.evaluate(value), value)
            case ast.If(test, body, orelse):
                self.run(body if self.holds(test) else orelse)
            case ast.For() | ast.While():
                self._loop(node)
            case ast.Break():
                raise Break
            case ast.Continue():
                raise Continue
            case ast.Assert(test):
                if not self.holds(test):
                    raise Raised(self.here)
            case ast.Raise():
                raise Raised(self.here)
            case ast.FunctionDef() | ast.ClassDef():
                self._define(node)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.Pass() | ast.Global() | ast.Nonlocal():
                pass
            case _:
                raise self.error(f"`{ast.unparse(node).split()[0].rstrip(':')}` is not read")

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self.store(name, value)
            case ast.Attribute(whole, name):
                self.set_attribute(self.evaluate(whole), name, value)
            case ast.Subscript(whole, key):
                self.set_item(self.evaluate(whole), self.evaluate(key), value)
            case ast.Tuple(parts) | ast.List(parts):
                for part, each in zip(parts, self._shared_out(value, parts), strict=True):
                    self.assign(part.value if isinstance(part, ast.Starred) else part, each)

    def _shared_out(self, value: Value, targets: Sequence[ast.expr]) -> list[Value]:
        stars = [i for i, target in enumerate(targets) if isinstance(target, ast.Starred)]
        if not stars:
            return self.unpacked(value, len(targets))
        values = self.values(value)
        first, stop = stars[0], len(values) - (len(targets) - stars[0] - 1)
        if len(stars) > 1 or stop < first:
            raise self.error("this does not unpack into its targets")
        return [*values[:first], self.new_list(values[first:stop]), *values[stop:]]

    def _update(self, node: ast.AugAssign) -> None:
        def updated(old: Value) -> Value:
            return self.operate(OPERATORS[type(node.op)], old, self.evaluate(node.value), True)

        match node.target:
            case ast.Name(name):
                self.store(name, updated(self.load(name)))
            case ast.Attribute(written, name):
                whole = self.evaluate(written)
                self.set_attribute(whole, name, updated(self.attribute(whole, name)))
            case ast.Subscript(written, index):
                whole, key = self.evaluate(written), self.evaluate(index)
                self.set_item(whole, key, updated(self.item(whole, key)))

    def _loop(self, node: ast.For | ast.While) -> None:
        if isinstance(node, ast.For):
            rounds = self.iterate(self.evaluate(node.iter))
        else:
            rounds = iter(lambda: self.holds(node.test), False)
        for value in rounds:
            if isinstance(node, ast.For):
                self.assign(node.target, value)
            try:
                self.run(node.body)
            except Break:
                return
            except Continue:
                pass
        self.run(node.orelse)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if alias.name == "*":
                self.forget_globals(f"the import of line {self.here.line}")
            elif isinstance(node, ast.ImportFrom):
                origin = f"{'.' * node.level}{node.module or ''}.{alias.name}"
                self.store(alias.asname or alias.name, self.given(alias.name, True, origin))
            else:
                name = alias.name if alias.asname else alias.name.partition(".")[0]
                self.store(alias.asname or name, self.given(name, True, name))

    def forget_globals(self, cause: str) -> None:
        """Forget what the file has defined so far, since another file may define it again."""
        for name, value in self.module.slots.items():
            if not (isinstance(value, Input) and value.origin):
                self.module.slots[name] = Unknown(f"{cause} may define {name} again")

    # Definitions

    def _inert(self, annotation: ast.AST | None) -> None:
        for node in ast.walk(annotation) if annotation else ():
            if isinstance(node, ast.Call | ast.NamedExpr):
                raise self.error("an annotation that computes something is not read")

    def _define(self, node: ast.FunctionDef | ast.ClassDef) -> None:
        decorators = [self.evaluate(decorator) for decorator in node.decorator_list]
        if isinstance(node, ast.FunctionDef):
            for annotation in (*(given.annotation for given in parameters_of(node)), node.returns):
                self._inert(annotation)
            value: Value = self.function(node, node.name)
        else:
            value = self._class(node)
        for decorator in reversed(decorators):
            value = self.call(decorator, [value], {})
        self.store(node.name, value)

    def _class(self, node: ast.ClassDef) -> Class:
        bases = [self.known(self.evaluate(base)) for base in node.bases]
        bases = [base for base in bases if self.standard_name(base) != "object"]
        names = self.source.names_of(node)
        if len(bases) > 1 or node.keywords or names.local & _HOOKS:
            what = ", ".join(sorted(names.local & _HOOKS)) or "several bases or a metaclass"
            raise self.error(f"a class with {what} is not read")
        outer, self.scope = (
            self.scope,
            self.new(Scope(names=names, outer=self.scope, is_class=True)),
        )
        try:
            self.run_definitions(node.body)
            own = self.new(Class(dict(self.scope.slots), name=node.name))
        finally:
            self.scope = outer
        annotated = (s.target for s in node.body if isinstance(s, ast.AnnAssign))
        own.slots["__annotations__"] = tuple(t.id for t in annotated if isinstance(t, ast.Name))
        for base in bases:
            if isinstance(base, Class):
                own.base, own.foreign = base, base.foreign
                own.fields, own.is_tuple = base.fields, base.is_tuple
            elif self.standard_name(base) == "NamedTuple":
                self.with_fields(own).is_tuple = True
            else:
                own.foreign = True
        self.classes.append(own)
        return own

    # Calls

    def call(self, function: Value, arguments: Sequence[Value], named: dict[str, Value]) -> Value:
        stated = isinstance(function, Function | Class) and self.trace.options.operations
        if stated and function.name in stated and not named:
            return self.by_name(function.name, stated[function.name], arguments)
        match self.known(function):
            case Function():
                return self.enter(function, self._matched(function, arguments, named))
            case Method(receiver, inner):
                return self.call(inner, [receiver, *arguments], named)
            case Cached(inner, called=False):
                function.called = True
                self.trace.notes["a cached function is read as on its first call"] = None
                return self.call(inner, arguments, named)
            case Cached():
                raise self.error("a second call of a cached function is not read")
            case Class():
                return self._instance(function, arguments, named)
            case Field() if not named:
                return self.call_field(arguments)
            case Input(of=None):
                return self.call_foreign(function, arguments, named)
        if method := self.special(function, "call"):
            return self.call(method, arguments, named)
        raise self.error("this value cannot be called")

    def _instance(
        self, own: Class, arguments: Sequence[Value], named: dict[str, Value]
    ) -> Instance:
        if own.foreign:
            raise self.error(f"{own.name} inherits from a class in another file")
        made = self.new(Instance(of=own))
        if own.fields is not None:
            given = dict(zip(own.fields, arguments, strict=False)) | named
            complete = len(given) == len(arguments) + len(named) and given.keys() == set(own.fields)
            if not complete or own.owner_of("__init__"):
                raise self.error(f"{own.name} is read only with each of {', '.join(own.fields)}")
            made.slots.update({name: given[name] for name in own.fields})
        elif method := self.special(made, "init"):
            self.call(method, arguments, named)
        elif arguments or named:
            raise self.error(f"{own.name} takes no arguments")
        return made

    def _matched(
        self, function: Function, arguments: Sequence[Value], named: dict[str, Value]
    ) -> dict[str, Value]:
        """Return the value of each parameter."""
        signature = function.node.args
        positional = [given.arg for given in (*signature.posonlyargs, *signature.args)]
        by_keyword = {given.arg for given in (*signature.args, *signature.kwonlyargs)}
        values = dict(zip(positional, arguments, strict=False))
        fits = named.keys() <= by_keyword - values.keys()
        if signature.vararg:
            values[signature.vararg.arg] = tuple(arguments[len(positional) :])
        values = function.defaults | values | named
        missing = {given.arg for given in parameters_of(function.node)} - values.keys()
        if missing or not fits or (len(arguments) > len(positional) and not signature.vararg):
            raise self.error(f"these arguments do not match the parameters of {function.name}")
        return values

    def enter(self, function: Function, values: dict[str, Value]) -> Value:
        """Run the body of a function, and return its result."""
        names = self.source.names_of(function.node)
        if names.is_generator:
            raise self.error(f"{function.name} is a generator, which is not read")
        if self.depth >= MAX_CALLS:
            raise self.error(f"calls are nested more than {MAX_CALLS} deep")
        saved = self.scope, self.node, self.discarded
        self.scope = self.new(Scope(values, names=names, outer=function.scope))
        self.depth += 1
        try:
            if isinstance(function.node, ast.Lambda):
                raise Returned(self.evaluate(function.node.body), function.node.body)
            self.run(function.node.body)
            raise Returned(None, None)
        except Returned as returned:
            self.last_return = returned.node
            return returned.value
        except (Break, Continue):
            raise self.error("`break` or `continue` stands outside a loop") from None
        finally:
            self.scope, self.node, self.discarded = saved
            self.depth -= 1
