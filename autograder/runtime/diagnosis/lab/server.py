"""The lab's door: it carries out the grader's orders, and serves a check's requests in between."""

import ast
import linecache
import traceback
from types import CodeType, FrameType, ModuleType
from typing import Any

import msgspec

from autograder.runtime.diagnosis import orders
from autograder.runtime.diagnosis.lab.bench import Bench
from autograder.runtime.diagnosis.lab.definitions import Definition, student_definitions, student_modules
from autograder.runtime.diagnosis.lab.edit import Edit
from autograder.runtime.diagnosis.lab.inquiry import Inquiry, Trial
from autograder.runtime.diagnosis.lab.kinds import kind_of
from autograder.runtime.diagnosis.lab.replay import Callback, Exchange
from autograder.runtime.diagnosis.lab.variables import settings
from autograder.runtime.diagnosis.lab.watch import Watch
from autograder.runtime.loading.tracebacks import STUDENT_MARK
from autograder.runtime.protocol.channel import Answer, Frame
from autograder.runtime.worker.hand_over import MARK

_read_order = msgspec.msgpack.Decoder(orders.Order).decode


class Lab:
    def __init__(self, module: ModuleType) -> None:
        self._module = module
        self._definitions: list[Definition] = []
        self._bench = Bench(module, [])
        self._trial = Trial()
        self._open_exchanges: list[list[Exchange]] = []  # where requests are noted: a callback has its own list
        self._inquiry: Inquiry | None = None
        self._candidates: list[tuple[Edit, CodeType]] = []

    def exchange(self, request: Frame, ask: Answer) -> Frame:
        if not request.startswith(MARK):
            return self._serve(request, ask)
        return bytearray(msgspec.msgpack.encode(self._obey(_read_order(request[len(MARK) :]))))

    def _obey(self, order: orders.Order) -> Any:
        match order:
            case orders.Open():
                return self._open(order)
            case orders.Begin():
                return self._begin(order)
            case orders.End():
                return self._end()
            case orders.Examine():
                self._inquiry = Inquiry(self._bench, self._trial, order, self._definitions_run(), self._definitions)
                return self._inquiry.clues
            case orders.Search():
                return self._search(order)
            case orders.Conclude():
                return self._inquiry and self._inquiry.best_clue(order.may_infer)
            case orders.Keep():
                return self._keep(*self._candidates[order.edit])

    def _open(self, order: orders.Open) -> orders.Inventory:
        self._definitions = student_definitions(self._module, order.provided)
        self._bench = Bench(self._module, self._definitions)
        sources = {
            each.filename: orders.Source(
                each.function.__globals__[STUDENT_MARK] or each.filename, linecache.getlines(each.filename)
            )
            for each in self._definitions
        }
        variables: dict[str, list[orders.Spot]] = {}
        for name, spot in settings(student_modules(self._module), order.provided):
            variables.setdefault(name, []).append(spot)
            if spot.filename not in sources:
                sources[spot.filename] = orders.Source(spot.filename, linecache.getlines(spot.filename))
        stubs = [each for each in self._definitions if "NotImplementedError" in each.code.co_names and each.tree]
        summaries = [
            orders.Summary(each.name, each.filename, each.code.co_firstlineno, *_stub_of(each) if each in stubs else ())
            for each in self._definitions
        ]
        return orders.Inventory(sources, summaries, variables)

    def _begin(self, order: orders.Begin) -> None:
        self._trial = Trial(Watch(self._bench.state) if order.watch else None)
        self._open_exchanges = [self._trial.exchanges]
        codes = {}
        if order.edit is not None:
            edit, code = self._candidates[order.edit]
            codes[edit.definition] = code
        if self._trial.watch:
            watched = (each for each in self._definitions if each.name in order.watch and each.tree)
            codes = {each: new for each in watched if (new := self._trial.watch.instrumented(each))}
        self._bench.install(codes)
        self._bench.start(order.most_lines, order.edit is not None, self._observe)

    def _observe(self, frame: FrameType, event: str) -> None:
        if event == "line":
            line = frame.f_code.co_filename, frame.f_lineno
            self._trial.visited.add(line)
            self._trial.exchanges[-1].visited.add(line)
        if self._trial.watch:
            self._trial.watch.observe(frame, event)

    def _serve(self, request: Frame, ask: Answer) -> Frame:
        exchange, lines = Exchange(bytes(request), handles=self._bench.server.handles), self._bench.tracer.lines
        self._open_exchanges[-1].append(exchange)

        def ask_and_note(asked: Frame) -> Frame:
            exchange.callbacks.append(callback := Callback(bytes(asked)))
            self._open_exchanges.append(callback.exchanges)
            callback.answer = bytes(answer := ask(asked))
            self._open_exchanges.pop()
            return answer

        if self._bench.tracer.stopped_in is None:
            self._trial.traceback = []
        error = self._bench.server.last_error
        reply = self._bench.serve(request, ask_and_note)
        exchange.reply, exchange.lines = bytes(reply), self._bench.tracer.lines - lines
        exchange.gives_handles = self._bench.server.handles > exchange.handles
        exchange.calls = len(self._trial.watch.calls) if self._trial.watch else 0
        if self._bench.server.last_error and self._bench.server.last_error is not error:
            frames = traceback.walk_tb(self._bench.server.last_error.__traceback__)
            own = [(frame.f_code.co_filename, line) for frame, line in frames if STUDENT_MARK in frame.f_globals]
            self._trial.traceback = [line for line in reversed(own) if line in self._trial.visited]
        return reply

    def _end(self) -> orders.Usage:
        tracer = self._bench.tracer
        self._trial.finished = tracer.stopped_in is None
        names = [definition.name for definition in self._definitions_run()]
        return orders.Usage(self._bench.steps, tracer.lines, self._trial.finished, self._trial.visited, names)

    def _definitions_run(self) -> list[Definition]:
        return [each for each in self._definitions if not each.lines.isdisjoint(self._trial.visited)]

    def _search(self, order: orders.Search) -> orders.Found:
        assert self._inquiry
        found = self._inquiry.next_edit(order)
        if not found:
            return orders.Found(self._bench.steps)
        self._candidates.append(found)
        edit = found[0]
        spot = self._inquiry.spot_of(edit)
        kind = "" if spot.is_observation else kind_of(edit)
        candidate = orders.Candidate(
            len(self._candidates) - 1, self._inquiry.rank_of(edit), edit.definition.name, spot, kind
        )
        return orders.Found(self._bench.steps, candidate)

    def _keep(self, edit: Edit, code: CodeType) -> str:
        assert self._inquiry
        narrowed = self._inquiry.narrowed(edit, code)
        edit.definition.edited(edit.changes, keep=True)
        edit.definition.code = code
        self._bench.install({})
        edit.definition.function.__code__ = code
        return narrowed


def _stub_of(definition: Definition) -> tuple[int, bool]:
    """The line of the handout's `raise`, if it is still there, and whether an answer stands below it."""
    assert definition.tree
    for place, statement in enumerate(definition.tree.body):
        if isinstance(statement, ast.Raise) and "NotImplementedError" in ast.unparse(statement):
            return statement.lineno, place < len(definition.tree.body) - 1
    return 0, False


new_server = Lab
