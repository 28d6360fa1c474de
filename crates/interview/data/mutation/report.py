"""Runs test_mine.py, and reports on standard error in the format of Rust's libtest."""

import importlib
import os
import sys
import unittest
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

# Whether each test passed, by name.
results: dict[str, bool] = {}


class PytestPlugin:
    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed or (report.passed and report.when == "call"):
            results[report.nodeid.split("::", 1)[-1]] = report.passed


def run_tests() -> None:
    module = importlib.import_module("test_mine")
    # pytest starts slowly and may not be installed, so it runs only tests that import it.
    if "pytest" in sys.modules:
        arguments = ["--capture=sys", "--tb=no", "-pno:cacheprovider", "test_mine.py"]
        sys.modules["pytest"].main(arguments, plugins=[PytestPlugin()])
        return
    tests: list[unittest.TestCase] = []
    for name, item in list(vars(module).items()):
        if isinstance(item, type):
            for method in unittest.defaultTestLoader.getTestCaseNames(item):
                if issubclass(item, unittest.TestCase):
                    tests.append(item(method))
                elif name.startswith("Test"):
                    tests.append(unittest.FunctionTestCase(getattr(item(), method)))
        elif name.startswith("test") and callable(item):
            tests.append(unittest.FunctionTestCase(item))
    for test in tests:
        name = test.id().removeprefix("test_mine.")
        results[name] = unittest.TestSuite([test]).run(unittest.TestResult()).wasSuccessful()


os.write(2, b"running tests\ntest test_mine.py ... ")
with open(os.devnull, "w", encoding="utf-8") as null, redirect_stdout(null), redirect_stderr(null):
    run_tests()
failures = "".join(f"    {name}\n" for name, passed in results.items() if not passed)
summary = f"{'FAILED' if failures else 'ok'}. {sum(results.values())} passed"
os.write(2, f"\nfailures:\n{failures}\ntest result: {summary}\n".encode())
