"""Executes calls from several threads concurrently, and records their order."""

from __future__ import annotations

import itertools
import random
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any

Json = Any

# A reader stops after this many passes over its lookups, so it cannot starve a writer.
MAX_PASSES = 3_000
MAX_REPORTED_PASSES = 100
STRESS_PASSES = 10
PREEMPTION_PROBABILITY = 0.3


class EventRecorder:
    """Executes one `Race` or `StressTest`. `execute` makes a call and returns its owner."""

    def __init__(self, execute: Callable[[Json], str | None], file_name: str) -> None:
        self.execute = execute
        self.file_name = file_name
        self.clock = itertools.count()
        self.overlaps: list[None] = []
        self.unfinished: list[None] = []
        self.errors: list[BaseException] = []

    def run_race(self, race: Json) -> Json:
        self.unfinished = [None] * len(race["writers"])
        writers = [partial(self.run_writer, calls) for calls in race["writers"]]
        readers = [partial(self.run_reader, calls) for calls in race["readers"]]
        threads = self.run_threads(writers + readers)
        return self.create_response([*threads, self.record_calls(race["final_calls"])])

    def run_stress_test(self, threads: Json) -> Json:
        self.unfinished = [None] * len(threads)
        tasks = [partial(self.repeat_calls, calls) for calls in threads]
        return self.create_response(self.run_threads(tasks))

    def create_response(self, threads: Json) -> Json:
        return {"Events": {"threads": threads, "overlap_count": len(self.overlaps)}}

    def run_threads(self, tasks: list[partial[Json]]) -> Json:
        results: Json = [None] * len(tasks)
        barrier = threading.Barrier(len(tasks))

        def run_task(index: int) -> None:
            barrier.wait()
            try:
                results[index] = tasks[index]()
            except BaseException as error:
                self.errors.append(error)

        threads = [threading.Thread(target=run_task, args=(i,)) for i in range(len(tasks))]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        if self.errors:
            raise self.errors[0]
        return results

    def create_tracer(self) -> Any:
        """Returns a trace function that releases the GIL before random lines of the attempt.

        The interpreter alone switches threads too rarely to expose a missing lock. The
        probability falls with each repetition of a line, so that long loops stay fast.
        """
        line_counts: Counter[int] = Counter()

        def trace(frame: FrameType, event: str, _argument: object) -> Any:
            if event == "line":
                line_counts[frame.f_lineno] += 1
                if random.random() * line_counts[frame.f_lineno] < PREEMPTION_PROBABILITY:
                    time.sleep(1e-6)
            return trace if frame.f_code.co_filename == self.file_name else None

        return trace

    def record_calls(self, calls: Json) -> Json:
        events = []
        for index, call in enumerate(calls):
            start = next(self.clock)
            sys.settrace(self.create_tracer())
            try:
                owner = self.execute(call)
            finally:
                sys.settrace(None)
            end = next(self.clock)
            # Every start and end advances the clock, so a call that overlaps none lasts 1.
            if end > start + 1 and "GetNode" not in call:
                self.overlaps.append(None)
            events.append({"call": index, "start_time": start, "end_time": end, "owner": owner})
        return events

    def is_finished(self) -> bool:
        return bool(self.errors) or not self.unfinished

    def run_writer(self, calls: Json) -> Json:
        events = self.record_calls(calls)
        self.unfinished.pop()
        return events

    def run_reader(self, lookups: Json) -> Json:
        """Repeats `lookups`. Reports each pass whose results changed, and the pass after it."""
        reported: Json = []
        previous_owners, had_changed = None, False
        for _ in range(MAX_PASSES):
            is_last = self.is_finished()
            events = self.record_calls(lookups)
            owners = [event["owner"] for event in events]
            has_changed = owners != previous_owners
            if has_changed or had_changed or is_last:
                reported += events
            if is_last or len(reported) >= MAX_REPORTED_PASSES * len(lookups):
                break
            previous_owners, had_changed = owners, has_changed
        return reported

    def repeat_calls(self, calls: Json) -> Json:
        """Repeats `calls`, and returns the first event for each pair of call and result."""
        distinct: Json = {}
        for pass_number in range(1, MAX_PASSES):
            for event in self.record_calls(calls):
                distinct.setdefault((event["call"], event["owner"]), event)
            if pass_number == STRESS_PASSES:
                self.unfinished.pop()
            if self.is_finished():
                break
        return list(distinct.values())


def measure_reader_latency(ring: Any, node: str) -> Json:
    durations: list[int] = []

    def add_node() -> None:
        start = time.perf_counter_ns()
        ring.add_node(node)
        durations.append(time.perf_counter_ns() - start)

    ring.get_node("key")
    writer = threading.Thread(target=add_node)
    slowest, is_added, previous = 0, False, time.perf_counter_ns()
    writer.start()
    # The last lookup follows `add_node`, as a lazy rebuild would delay it.
    while not is_added:
        is_added = not writer.is_alive()
        ring.get_node("key")
        now = time.perf_counter_ns()
        slowest, previous = max(slowest, now - previous), now
    return {"ReaderLatency": {"lookup_nanos": slowest, "add_nanos": durations[0]}}
