"""The worker for Python attempts. See docs/protocol.md.

Usage: worker.py check|serve SOURCE FILE_NAME TYPE_NAME FUNCTION...
"""

from __future__ import annotations

import gc
import json
import operator
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue

from loader import Loader

TYPE_CHECKING = False  # Importing `typing` would slow down every start.
if TYPE_CHECKING:
    from typing import Any, NoReturn

    Json = Any

HANDSHAKE = {"version": 1, "capabilities": ["threads", "reload"]}
RELOAD_REQUEST = b'"Reload"\n'
RELOAD_MARKER = "\x00reload"
LOAD_ERROR_EXIT_CODE = 65
MEMORY_GROWTH_EXIT_CODE = 86
# Twice the protocol's limit on the heap, as it includes the stacks of threads.
DATA_LIMIT = 512 << 20
MAX_MEASUREMENT_NANOS = 20_000_000
FREE_FUNCTIONS = ["position", "successor"]


class InvalidResultError(Exception):
    """The attempt returned a value of the wrong type."""


def require_type(value: Any, is_valid: bool, expected: str) -> Any:
    if not is_valid:
        raise InvalidResultError(f"invalid result: {value!r:.120}; expected {expected}")
    return value


def is_unsigned(value: Any, bits: int = 64) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and 0 <= value < 1 << bits


def convert_number(value: Any) -> Json:
    return {"Number": [require_type(value, is_unsigned(value), "an unsigned int")]}


def require_owner(value: Any) -> Any:
    return require_type(value, value is None or isinstance(value, str), "a str or None")


def convert_owner(value: Any) -> Json:
    return "Nothing" if value is None else {"Node": [require_owner(value)]}


def convert_move(move: Any) -> Json:
    fields = [getattr(move, name, None) for name in ("start", "end", "source", "target")]
    is_valid = all(is_unsigned(bound, 32) for bound in fields[:2])
    is_valid &= all(isinstance(node, str) for node in fields[2:])
    require_type(move, is_valid, "a Move with two 32-bit positions and two names")
    return dict(zip(("start", "end", "from", "to"), fields))


def count_comparisons(successor: Any, values: list[int], target: int) -> int:
    results: list[bool] = []

    def create_method(compare: Callable[[int, int], bool]) -> Any:
        def method(left: int, right: int) -> bool:
            results.append(compare(int(left), int(right)))
            return results[-1]

        return method

    names = [f"__{name}__" for name in ("lt", "le", "gt", "ge", "eq", "ne")]
    methods = {name: create_method(getattr(operator, name)) for name in names}
    counting_int = type("int", (int,), {**methods, "__hash__": int.__hash__})
    successor([counting_int(value) for value in values], counting_int(target))
    return len(results)


def measure_deep_size(root: object) -> int:
    """Returns the bytes of the objects that `root` refers to, without classes and other code."""
    sizes, pending = {}, [root]
    while pending:
        value = pending.pop()
        if id(value) not in sizes and not callable(value) and not isinstance(value, type(sys)):
            sizes[id(value)] = sys.getsizeof(value)
            pending += [*value, *value.values()] if type(value) is dict else gc.get_referents(value)
    return sum(sizes.values())


class Executor:
    """Executes calls on one instance of the attempt's module."""

    def __init__(self, loader: Loader, type_name: str) -> None:
        self.module: dict[str, Any] = loader.load_module()
        self.file_name = loader.file_name
        self.type_name = type_name
        self.rings: dict[int, Any] = {}

    def execute_request(self, request: Json) -> Json:
        try:
            return self.execute_call(request["ring"], request["call"])
        except SystemExit as error:
            exit_process(error.code if isinstance(error.code, int) else int(bool(error.code)))
        except RecursionError:
            exit_process(1, "the attempt has overflowed its stack")
        except MemoryError:
            exit_process(1, "memory allocation of the attempt failed")
        except BaseException as error:
            return self.describe_exception(error)

    def describe_exception(self, error: BaseException) -> Json:
        message = f"{type(error).__name__}: {error}".removesuffix(": ")
        if isinstance(error, NotImplementedError):
            message = f"not implemented: {error}".removesuffix(": ")
        elif isinstance(error, InvalidResultError):
            message = str(error)
        file, line, entry = "", 0, error.__traceback__
        while entry:
            if entry.tb_frame.f_code.co_filename == self.file_name:
                file, line = self.file_name, entry.tb_lineno
            entry = entry.tb_next
        return {"Panicked": {"message": message, "file": file, "line": line}}

    def execute_call(self, index: int, call: Json) -> Json:
        name, arguments = (call, []) if isinstance(call, str) else next(iter(call.items()))
        if name in ("New", "WithVirtualNodes", "NewWithPercent", "NewWithWeights"):
            return self.construct_ring(index, name, arguments)
        if name == "Position":
            return convert_number(self.module["position"](*arguments))
        if name in ("Successor", "CountComparisons"):
            runs, target = arguments
            values = [value for value, length in runs for _ in range(length)]
            if name == "CountComparisons":
                return convert_number(count_comparisons(self.module["successor"], values, target))
            found = self.module["successor"](values, target)
            return "Nothing" if found is None else convert_number(found)
        if name == "Time":
            return self.measure_cost(index, *arguments)
        if name == "MeasureMemory":
            return convert_number(measure_deep_size(self.rings.pop(index)))
        if name in ("Race", "StressTest", "ReaderLatency"):
            return self.run_threads(self.rings[index], name, *arguments)
        return self.call_method(self.rings[index], name, arguments)

    def construct_ring(self, index: int, name: str, arguments: Json) -> Json:
        starts_empty = self.type_name == "ConsistentHashRing"
        if starts_empty:
            arguments = arguments[1:]
        elif name == "NewWithWeights":
            arguments = [[tuple(server) for server in arguments[0]]]
        try:
            self.rings[index] = self.module[self.type_name](*arguments)
        except ValueError:
            if starts_empty:
                return "Rejected"
            raise
        return "Done"

    def call_method(self, ring: Any, name: str, arguments: Json) -> Json:
        if name == "GetNode":
            return convert_owner(ring.get_node(*arguments))
        if name == "GetNodeBatch":
            owners: dict[str | None, int] = {}
            results = map(require_owner, map(ring.get_node, arguments[0]))
            indices = [owners.setdefault(owner, len(owners)) for owner in results]
            return {"Owners": [list(owners), indices]}
        if name == "GetNodes":
            nodes = ring.get_nodes(arguments[0], min(arguments[1], sys.maxsize))
            is_valid = isinstance(nodes, list) and all(isinstance(node, str) for node in nodes)
            return {"Nodes": [require_type(nodes, is_valid, "a list of str")]}
        if name == "Migration":
            moves = ring.migration(self.rings[arguments[0]])
            require_type(moves, isinstance(moves, list), "a list of Move")
            return {"Moves": [[convert_move(move) for move in moves]]}
        if name == "Ownership":
            shares = ring.ownership()
            is_valid = isinstance(shares, dict)
            is_valid = is_valid and all(type(n) is str and is_unsigned(shares[n]) for n in shares)
            require_type(shares, is_valid, "a dict from str to unsigned int")
            return {"Shares": [sorted(shares.items())]}
        if name == "Acquire":
            return convert_owner(ring.acquire(*arguments))
        if name == "Load":
            return convert_number(ring.load(*arguments))
        if name == "AcquireRepeatedly":
            for _ in range(arguments[1]):
                ring.acquire(arguments[0])
        elif name == "LookupRange":
            for number in range(arguments[0]):
                ring.get_node(f"k{number}")
        else:
            method = name.lower().replace("weighted", "_weighted").replace("node", "_node")
            getattr(ring, method)(*arguments)
        return "Done"

    def measure_cost(self, index: int, calls: Json) -> Json:
        start, count, elapsed = time.perf_counter_ns(), 0, 0
        while count < len(calls) and elapsed < MAX_MEASUREMENT_NANOS:
            self.execute_call(index, calls[count])
            count, elapsed = count + 1, time.perf_counter_ns() - start
        return {"Cost": {"nanos": elapsed // max(count, 1), "bytes": 0, "call_count": count}}

    def run_threads(self, ring: Any, name: str, argument: Json) -> Json:
        import threads  # Only stage 6 pays for this import.

        def execute(call: Json) -> Any:
            response = self.call_method(ring, *next(iter(call.items())))
            return None if isinstance(response, str) else response["Node"][0]

        if sys.platform == "linux" and os.getsid(0) != os.getpid():
            os.setsid()  # The scheduler gives each session a share, so threads wake up under load.
        sys.setswitchinterval(1e-4)
        if name == "ReaderLatency":
            return threads.measure_reader_latency(ring, argument)
        recorder = threads.EventRecorder(execute, self.file_name)
        return (recorder.run_race if name == "Race" else recorder.run_stress_test)(argument)


def exit_process(code: int, message: str = "") -> NoReturn:
    os.write(2, f"\n{message}\n".encode())
    os._exit(code)


def limit_memory() -> Callable[[], int]:
    """Limits the heap, and returns a function that reads the peak memory use."""
    if sys.platform == "win32":
        return lambda: 0
    import resource

    with suppress(ValueError):  # A lower limit is in force.
        resource.setrlimit(resource.RLIMIT_DATA, (DATA_LIMIT, DATA_LIMIT))
    unit = 1 if sys.platform == "darwin" else 1024
    return lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def serve_requests(create_executor: Callable[[], Executor]) -> None:
    # The attempt reads an empty input, and its output goes to standard error.
    requests, responses = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    read_peak_memory = limit_memory()
    lines: SimpleQueue[bytes] = SimpleQueue()

    def read_requests() -> None:
        """Runs on another thread, so that even a hung worker exits when its judge does."""
        initial_memory = read_peak_memory()
        for line in requests:
            initial_memory = read_peak_memory()
            lines.put(line)
        has_grown = read_peak_memory() - initial_memory > 8 << 20
        os._exit(MEMORY_GROWTH_EXIT_CODE if has_grown else 0)

    def write_line(message: Json) -> None:
        responses.write(encode_json(message).encode(errors="replace") + b"\n")
        responses.flush()

    encode_json = json.JSONEncoder(ensure_ascii=False).encode
    threading.Thread(target=read_requests, daemon=True).start()
    while True:
        executor = create_executor()
        write_line(HANDSHAKE)
        while (line := lines.get()) != RELOAD_REQUEST:
            for request in json.loads(line):
                # Only a reload can arrive during a batch.
                if lines.empty():
                    write_line(executor.execute_request(request))
        os.write(2, f"\n{RELOAD_MARKER}\n".encode())


def check(source: bytes, file_name: str, type_name: str, functions: list[str]) -> None:
    """Prints the interpreter's path, then each name that the attempt does not define."""
    limit_memory()
    try:
        module = create_loader(source, file_name, type_name, functions).load_module()
    except (Exception, SystemExit) as error:
        import traceback

        entry = error.__traceback__
        while entry and entry.tb_frame.f_code.co_filename != file_name:
            entry = entry.tb_next
        traceback.print_exception(type(error), error, entry)
        exit_process(LOAD_ERROR_EXIT_CODE)
    if type_name not in module:
        functions = [type_name]
    print(f"\0{sys.executable}")
    for name in functions:
        is_method = hasattr(module.get(type_name), name) or f"self.{name} =".encode() in source
        if not (name in module if name in FREE_FUNCTIONS else is_method):
            print(name)


def create_loader(source: bytes, file_name: str, type_name: str, functions: list[str]) -> Loader:
    return Loader(source, file_name, [type_name, *set(functions) & set(FREE_FUNCTIONS)])


def main() -> None:
    if sys.version_info < (3, 9):  # noqa: UP036
        sys.exit(f"found Python {sys.version.split()[0]}")
    mode, source_path, file_name, type_name, *functions = sys.argv[1:]
    sys.argv = [file_name]
    with open(source_path, "rb") as file:
        source = file.read()
    if mode == "check":
        check(source, file_name, type_name, functions)
    else:
        loader = create_loader(source, file_name, type_name, functions)
        serve_requests(partial(Executor, loader, type_name))


if __name__ == "__main__":
    main()
