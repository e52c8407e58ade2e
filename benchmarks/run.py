"""Run the benchmark suites named on the command line, or all of them, and print a Markdown table each."""

import sys
from importlib import import_module
from pathlib import Path

from harness import CORPUS


def main(names):
    if not CORPUS.is_dir():
        print("Skipped: the benchmarks need the corpus. Set BELIEFNET_CORPUS to its folder.")
        return
    found = [path.stem.removeprefix("suite_") for path in sorted(Path(__file__).parent.glob("suite_*.py"))]
    for name in names or found:
        print(f"\n## {name}\n\n| measure | figure | target | detail |\n|---|---|---|---|")
        for row in import_module(f"suite_{name}").run():
            bounds = ((">=", row.at_least), ("<=", row.at_most))
            target = ", ".join(f"{sign} {bound:g}" for sign, bound in bounds if bound is not None)
            verdict = "" if row.met else " **short**"
            print(
                f"| {row.what} | {row.figure:.4g} {row.unit} | {target}{verdict} | {row.detail} |", flush=True
            )


if __name__ == "__main__":
    main(sys.argv[1:])
